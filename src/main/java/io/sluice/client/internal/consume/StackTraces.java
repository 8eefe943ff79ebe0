package io.sluice.client.internal.consume;

import io.sluice.wire.call.ThreadDump;
import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes this process's threads for an operator to read. */
final class StackTraces {
    private static final String CUT = "Further threads are left out.\n";

    private StackTraces() {}

    static String of(Map<Thread, StackTraceElement[]> threads) {
        StringBuilder text = new StringBuilder();
        for (Thread thread : threads.keySet().stream()
                .sorted(Comparator.comparing(Thread::getName))
                .toList()) {
            String trace = Stream.of(Objects.requireNonNull(threads.get(thread)))
                    .map(frame -> "    at " + frame + "\n")
                    .collect(Collectors.joining("", "\"" + thread.getName() + "\" " + thread.getState() + "\n", "\n"));
            if (text.length() + trace.length() + CUT.length() > ThreadDump.MAX_LENGTH) {
                return text.append(CUT).toString();
            }
            text.append(trace);
        }
        return text.toString();
    }
}
