package io.sluice.cli.bench;

import io.sluice.cli.call.Credentials;
import io.sluice.cli.call.CredentialsOption;
import io.sluice.cli.call.NamesrvOption;
import io.sluice.cli.terminal.CommandFailure;
import io.sluice.cli.terminal.Exit;
import io.sluice.cli.terminal.Output;
import io.sluice.cli.terminal.StopSignal;
import io.sluice.cli.terminal.Table;
import io.sluice.cli.terminal.Terminal;
import io.sluice.client.SluiceClient;
import io.sluice.config.Units;
import io.sluice.model.Limits;
import io.sluice.model.Text;
import io.sluice.node.SluiceNode;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "bench",
        description = "Measure rate and latency for a few seconds, sending and consuming at once.",
        sortOptions = false,
        footer = """

                Examples:
                  sluice bench
                  sluice bench -n 127.0.0.1:9876 --size 1KiB
                  sluice bench --in-flight 1    (latency without queueing)\
                """)
public final class Bench implements Callable<Integer> {
    private static final Duration STOP_WITHIN = Duration.ofSeconds(30);
    private static final int MAX_IN_FLIGHT = 100_000;
    private static final int MAX_BYTES_IN_FLIGHT = 32 << 20;

    @Option(
            names = {"-n", "--namesrv"},
            paramLabel = "HOST:PORT",
            description = "A running node. Without it, one is started in this process and removed afterwards.")
    @Nullable
    String namesrv;

    @Mixin
    CredentialsOption credentials = new CredentialsOption();

    @Option(names = "--topic", paramLabel = "NAME", description = "Also the group. Default: ${DEFAULT-VALUE}.")
    String topic = "sluice-bench";

    @Option(names = "--size", paramLabel = "BYTES", description = "Of each body. Default: ${DEFAULT-VALUE}.")
    String size = "256";

    @Option(names = "--in-flight", paramLabel = "N", description = "Unanswered sends. Default: ${DEFAULT-VALUE}.")
    int inFlight = 1000;

    @Option(names = "--duration", paramLabel = "TIME", description = "Stop sending after this long. Default: 5s.")
    Duration duration = Duration.ofSeconds(5);

    @Option(names = "--count", paramLabel = "N", description = "Or after this many. Default: ${DEFAULT-VALUE}.")
    long count = 1_000_000;

    @Option(names = "--json", description = "Print the result as JSON.")
    boolean json;

    @Override
    public Integer call() {
        long bodyBytes = Units.parseBytes(size);
        CommandFailure.checkUsage(
                bodyBytes >= BenchRun.MIN_BODY_BYTES && bodyBytes <= Limits.MAX_BODY_BYTES,
                "--size must be from " + BenchRun.MIN_BODY_BYTES + " B to " + Text.bytes(Limits.MAX_BODY_BYTES) + ".");
        CommandFailure.checkUsage(
                inFlight > 0 && inFlight <= MAX_IN_FLIGHT, "--in-flight must be from 1 to " + MAX_IN_FLIGHT + ".");
        CommandFailure.checkUsage(count > 0 && !duration.isZero(), "--count and --duration must be above 0.");
        int window = (int) Math.min(inFlight, MAX_BYTES_IN_FLIGHT / bodyBytes);
        BenchRun.Plan plan = new BenchRun.Plan(topic, (int) bodyBytes, window, count, duration);

        return StopSignal.during(STOP_WITHIN, stop -> {
            if (namesrv != null) {
                print(measure(namesrv, credentials.read(), plan, stop));
            } else {
                try (SluiceNode scratch = SluiceNode.startTemporary()) {
                    Terminal.current()
                            .err()
                            .println("Started a node in this process, with SYNC_FLUSH, in " + scratch.dataDirectory());
                    print(measure(scratch.namesrvAddress(), Credentials.NONE, plan, stop));
                }
            }
            return Exit.OK;
        });
    }

    private static BenchRun.Result measure(String address, Credentials credentials, BenchRun.Plan plan, StopSignal stop)
            throws InterruptedException {
        try (SluiceClient client = NamesrvOption.client(address, credentials)) {
            NamesrvOption.topicExists(client, plan.topic());
            Terminal.current()
                    .err()
                    .println("Sending and consuming %s messages on '%s', %s in flight, for up to %s after a warm-up..."
                            .formatted(
                                    Text.bytes(plan.bodyBytes()),
                                    plan.topic(),
                                    plan.inFlight(),
                                    Units.formatDuration(plan.duration())));
            return new BenchRun(client, plan).run(stop);
        }
    }

    private void print(BenchRun.Result result) {
        try (Output out = new Output()) {
            if (json) {
                out.json(result);
                return;
            }
            Table table = new Table().row("", "MESSAGES", "MSG/S", "MIB/S", "P50 MS", "P99 MS", "MAX MS");
            addRow(table, "send to acknowledgement", result.produce(), result.bodyBytes());
            addRow(table, "send to delivery", result.consume(), result.bodyBytes());
            table.printTo(out);
        }
    }

    private static void addRow(Table table, String name, BenchRun.Stats stats, int bodyBytes) {
        table.row(
                name,
                stats.messages(),
                stats.messagesPerSecond(),
                decimal((double) stats.messagesPerSecond() * bodyBytes / (1 << 20)),
                decimal(stats.p50Ms()),
                decimal(stats.p99Ms()),
                decimal(stats.maxMs()));
    }

    private static String decimal(double number) {
        return String.format(Locale.ROOT, "%.2f", number);
    }
}
