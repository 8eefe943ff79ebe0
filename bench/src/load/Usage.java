package load;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Reads CPU time and memory use from /proc. */
final class Usage {
    private static final double TICKS_PER_SECOND = 100;

    /** Wall and CPU seconds. {@code jit} is the part of {@code broker + client} that went on compiling. */
    record Times(double wall, double broker, double client, double jit, double machine) {
        static final Times ZERO = new Times(0, 0, 0, 0, 0);

        /** These times plus those spent between two readings. */
        Times plus(Times from, Times to) {
            return new Times(
                    wall + to.wall - from.wall,
                    broker + to.broker - from.broker,
                    client + to.client - from.client,
                    jit + to.jit - from.jit,
                    machine + to.machine - from.machine);
        }
    }

    private final List<Path> brokers;
    private final Path self = Path.of("/proc/self");
    private final List<Path> compilers = new ArrayList<>();
    volatile long peakAnonKib;
    volatile long peakFileKib;
    volatile boolean brokerDied;

    Usage(List<Long> pids) throws IOException {
        brokers = pids.stream().map(pid -> Path.of("/proc/" + pid)).toList();
        sampleMemory();
        if (brokerDied) {
            throw new IllegalArgumentException("--pid: not all of " + pids + " are running");
        }
        for (Path process : Stream.concat(brokers.stream(), Stream.of(self)).toList()) {
            try (Stream<Path> threads = Files.list(process.resolve("task"))) {
                threads.filter(thread -> read(thread.resolve("comm")).contains("CompilerThre"))
                        .forEach(compilers::add);
            }
        }
        Thread sampler = new Thread(
                () -> {
                    while (!brokerDied) {
                        Load.sleep(200);
                        sampleMemory();
                    }
                },
                "usage");
        sampler.setDaemon(true);
        sampler.start();
    }

    Times now() {
        String[] cpu = read(Path.of("/proc/stat")).split("\\s+", 10);
        long busy = 0;
        for (int field : new int[] {1, 2, 3, 6, 7, 8}) { // user, nice, system, irq, softirq, steal
            busy += Long.parseLong(cpu[field]);
        }
        return new Times(
                System.nanoTime() / 1e9, cpu(brokers), cpu(List.of(self)), cpu(compilers), busy / TICKS_PER_SECOND);
    }

    private static double cpu(List<Path> tasks) {
        long ticks = 0;
        for (Path task : tasks) {
            String stat = read(task.resolve("stat"));
            if (!stat.isEmpty()) {
                String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ");
                ticks += Long.parseLong(fields[11]) + Long.parseLong(fields[12]); // utime, stime
            }
        }
        return ticks / TICKS_PER_SECOND;
    }

    private void sampleMemory() {
        long anon = 0;
        long file = 0;
        for (Path broker : brokers) {
            String status = read(broker.resolve("status"));
            if (!status.contains("RssAnon:")) { // gone, or a zombie
                brokerDied = true;
                return;
            }
            anon += kib(status, "RssAnon:");
            file += kib(status, "RssFile:") + kib(status, "RssShmem:");
        }
        peakAnonKib = Math.max(peakAnonKib, anon);
        peakFileKib = Math.max(peakFileKib, file);
    }

    private static long kib(String status, String label) {
        int start = status.indexOf(label) + label.length();
        return Long.parseLong(
                status.substring(start, status.indexOf("kB", start)).trim());
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException gone) {
            return "";
        }
    }
}
