package load;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The command line. The header of the {@code load} script describes it. */
final class Options {
    private static final Map<String, String> DRIVERS = Map.of(
            "rocketmq",
            "load.RocketMqDriver",
            "rocketmq-batch",
            "load.RocketMqDriver$Batching",
            "rocketmq-transactions",
            "load.TransactionDriver",
            "http",
            "load.HttpDriver",
            "grpc",
            "load.GrpcDriver",
            "kafka",
            "load.KafkaDriver",
            "sluice",
            "load.SluiceDriver");
    private static final List<String> WORKLOADS =
            List.of("produce", "pubsub", "drain", "latency", "write-acks", "verify-acks");

    final String workload;
    final String driver;
    final String driverClass;
    final String server;
    final Path file;
    final List<Long> pids;
    final boolean keyed;
    final int size;
    final int queues;
    final int topics;
    final int inflight;
    final int rate;
    final int liveRate;
    final int seconds;
    final int warmup;
    final int linger;
    final int patience;
    final long maxMessages;

    private final Map<String, String> flags = new HashMap<>();
    private final Map<String, String> extra = new LinkedHashMap<>();

    Options(String[] args) {
        List<String> words = new ArrayList<>();
        for (int i = 0; i < args.length; i++) {
            String arg = args[i];
            if (!arg.startsWith("--")) {
                words.add(arg);
            } else if (arg.equals("--keyed")) {
                flags.put(arg, "");
            } else if (arg.equals("--set")) {
                require(++i < args.length && args[i].contains("="), "--set needs KEY=VALUE");
                String[] pair = args[i].split("=", 2);
                extra.put(pair[0], pair[1]);
            } else {
                require(++i < args.length, arg + " needs a value");
                flags.put(arg, args[i]);
            }
        }
        require(!words.isEmpty() && WORKLOADS.contains(words.get(0)), "name a workload: " + WORKLOADS);
        workload = words.get(0);
        boolean takesFile = workload.endsWith("-acks");
        require(
                words.size() == (takesFile ? 2 : 1),
                takesFile ? workload + " needs one FILE" : "stray words in " + words);
        file = takesFile ? Path.of(words.get(1)) : null;

        String builtIn = text("--driver", "");
        String plugIn = text("--driver-class", "");
        require(
                DRIVERS.containsKey(builtIn) || !plugIn.isEmpty(),
                "pass --driver-class or a --driver: " + DRIVERS.keySet());
        driver = plugIn.isEmpty() ? builtIn : plugIn;
        driverClass = plugIn.isEmpty() ? DRIVERS.get(builtIn) : plugIn;
        server = text("--server", "");
        require(
                server.matches("(localhost|127\\.0\\.0\\.\\d{1,2}):\\d{1,5}"),
                "--server must be on loopback: 127.0.0.1:PORT");
        String pidList = text("--pid", "");
        require(pidList.matches("(\\d+(,\\d+)*)?"), "--pid takes PID[,PID]");
        pids = Arrays.stream(pidList.split(","))
                .filter(pid -> !pid.isEmpty())
                .map(Long::valueOf)
                .toList();

        boolean latency = workload.equals("latency");
        keyed = flags.remove("--keyed") != null;
        size = number("--size", 1024, Ledger.HEADER, 1 << 20);
        queues = number("--queues", 8, 1, 100_000);
        topics = number("--topics", 1, 1, 100_000);
        boolean singleSends = driver.equals("rocketmq") || driver.equals("grpc");
        inflight = number("--inflight", singleSends ? 1024 : Math.min((16 << 20) / size, 1 << 16), 1, 1 << 24);
        rate = number("--rate", latency ? 10_000 : 0, latency ? 1 : 0, 100_000_000);
        liveRate = number("--live", 0, 0, 100_000);
        seconds = number("--seconds", 10, 1, 3600);
        warmup = number("--warmup", 10, 0, 3600);
        linger = number("--linger", latency ? 0 : 5, 0, 1000);
        patience = number("--patience", 20, 1, 3600);
        maxMessages = ((long) number("--max-mb", 3000, 1, 100_000) * 1_000_000) / size;
        require(maxMessages >= 2L * topics * queues, "--max-mb is too small for so many queues");
        require(flags.isEmpty(), "unknown option " + flags.keySet());
    }

    private Driver.Settings settings() {
        return new Driver.Settings(server, linger, keyed ? topics * queues : topics, Map.copyOf(extra));
    }

    /** For a second client, which sends each message at once. */
    Options ofLiveProducer() {
        String line = "latency --driver-class %s --server %s --size %s --rate %s --patience %s";
        return new Options(
                line.formatted(driverClass, server, size, liveRate, patience).split(" "));
    }

    Driver openDriver() throws ReflectiveOperationException {
        return Class.forName(driverClass)
                .asSubclass(Driver.class)
                .getConstructor(Driver.Settings.class)
                .newInstance(settings());
    }

    private String text(String flag, String fallback) {
        String value = flags.remove(flag);
        return value == null ? fallback : value;
    }

    private int number(String flag, int fallback, int min, int max) {
        String text = text(flag, Integer.toString(fallback));
        int value = text.matches("\\d{1,9}") ? Integer.parseInt(text) : -1;
        require(value >= min && value <= max, flag + " takes a number from " + min + " to " + max);
        return value;
    }

    private static void require(boolean condition, String message) {
        if (!condition) {
            throw new IllegalArgumentException(message);
        }
    }
}
