package load;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads CPU time and memory use from /proc. */
final class Usage {
    private static final double TICKS_PER_SECOND = 100;

    /** How the names of Sluice's threads begin, by their job. The kernel keeps 15 characters of a name. */
    private static final Map<String, Pattern> JOBS = Map.of(
            "loops", Pattern.compile("vert.x-eventloo"),
            "writer", Pattern.compile("sluice-writer"),
            "sync", Pattern.compile("sluice-(commit|sync)"),
            "readers", Pattern.compile("sluice-read"),
            "timers", Pattern.compile("sluice-timers"),
            "sealer", Pattern.compile("sluice-retentio"),
            "collector", Pattern.compile("VM Thread"));

    /**
     * Wall and CPU seconds. {@code jit} is the part of {@code broker + client} that went on compiling, and {@code jobs}
     * are parts of {@code broker}.
     */
    record Times(double wall, double broker, double client, double jit, double machine, Map<String, Double> jobs) {
        static final Times ZERO = new Times(0, 0, 0, 0, 0, Map.of());

        /** These times plus those spent between two readings. */
        Times plus(Times from, Times to) {
            Map<String, Double> sums = new TreeMap<>(jobs);
            to.jobs.forEach((job, cpu) -> sums.merge(job, cpu - from.jobs.getOrDefault(job, 0.0), Double::sum));
            return new Times(
                    wall + to.wall - from.wall,
                    broker + to.broker - from.broker,
                    client + to.client - from.client,
                    jit + to.jit - from.jit,
                    machine + to.machine - from.machine,
                    sums);
        }
    }

    private final List<Path> brokers;
    private final Path self = Path.of("/proc/self");
    private final List<Path> compilers = new ArrayList<>();
    volatile long peakAnonKib;
    volatile long peakFileKib;
    volatile boolean brokerDied;

    Usage(List<Long> pids) {
        brokers = pids.stream().map(pid -> Path.of("/proc/" + pid)).toList();
        sampleMemory();
        if (brokerDied) {
            throw new IllegalArgumentException("--pid: not all of " + pids + " are running");
        }
        for (Path process : Stream.concat(brokers.stream(), Stream.of(self)).toList()) {
            compilers.addAll(threads(process, Pattern.compile("CompilerThre")));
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
        double machine = busy / TICKS_PER_SECOND;
        return new Times(System.nanoTime() / 1e9, cpu(brokers), cpu(List.of(self)), cpu(compilers), machine, jobs());
    }

    /** Empty unless the broker is one Sluice process. */
    private Map<String, Double> jobs() {
        Map<String, Double> jobs = new TreeMap<>();
        if (brokers.size() == 1 && !threads(brokers.get(0), JOBS.get("writer")).isEmpty()) {
            JOBS.forEach((job, name) -> jobs.put(job, cpu(threads(brokers.get(0), name))));
        }
        return jobs;
    }

    private static List<Path> threads(Path process, Pattern name) {
        try (Stream<Path> threads = Files.list(process.resolve("task"))) {
            return threads.filter(
                            thread -> name.matcher(read(thread.resolve("comm"))).find())
                    .toList();
        } catch (IOException | UncheckedIOException gone) {
            return List.of();
        }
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
