package io.sluice.ops.message;

import io.sluice.broker.find.Findings;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/** Merges the search results of several brokers into one page, by store time. Each broker's own order is kept. */
final class Merge {
    record Item(String broker, Findings.Found found) {}

    private final Map<String, Findings> answers;
    private final boolean oldestFirst;
    private final Map<String, Deque<Findings.Found>> left = new TreeMap<>();

    Merge(Map<String, Findings> answers, boolean oldestFirst) {
        this.answers = answers;
        this.oldestFirst = oldestFirst;
        answers.forEach((broker, findings) -> left.put(broker, new ArrayDeque<>(findings.messages())));
    }

    /** It ends early where a broker's answer does, because that broker's next message may come before the rest. */
    List<Item> take(int limit) {
        Comparator<Item> byTime =
                Comparator.comparingLong(item -> item.found().message().storeTimeMs());
        List<Item> page = new ArrayList<>();
        while (page.size() < limit && left.keySet().stream().noneMatch(this::hasRunOut)) {
            Optional<Item> next = left.entrySet().stream()
                    .filter(each -> !each.getValue().isEmpty())
                    .map(each -> new Item(each.getKey(), each.getValue().element()))
                    .min(oldestFirst ? byTime : byTime.reversed());
            if (next.isEmpty()) {
                break;
            }
            page.add(next.get());
            rest(next.get().broker()).remove();
        }
        return page;
    }

    /** Moves the logCursor past what has been taken, and returns whether anything may lie beyond it. */
    boolean advance(LogCursor logCursor) {
        answers.forEach((broker, findings) -> {
            Findings.Found next = rest(broker).peek();
            long end = oldestFirst || findings.more() ? findings.position() : 0;
            logCursor.positions().put(broker, next == null ? end : next.position() + (oldestFirst ? 0 : 1));
        });
        return answers.values().stream().anyMatch(Findings::more)
                || left.values().stream().anyMatch(rest -> !rest.isEmpty());
    }

    private boolean hasRunOut(String broker) {
        return rest(broker).isEmpty()
                && Objects.requireNonNull(answers.get(broker)).more();
    }

    private Deque<Findings.Found> rest(String broker) {
        return Objects.requireNonNull(left.get(broker));
    }
}
