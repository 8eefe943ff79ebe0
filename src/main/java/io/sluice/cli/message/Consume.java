package io.sluice.cli.message;

import io.netty.buffer.Unpooled;
import io.sluice.broker.api.StoredMessage;
import io.sluice.cli.call.NamesrvOption;
import io.sluice.cli.call.When;
import io.sluice.cli.terminal.CommandFailure;
import io.sluice.cli.terminal.Exit;
import io.sluice.cli.terminal.FailureReporter;
import io.sluice.cli.terminal.Output;
import io.sluice.cli.terminal.StopSignal;
import io.sluice.cli.terminal.Terminal;
import io.sluice.client.BlockingReceiver;
import io.sluice.client.ConsumerOptions;
import io.sluice.client.Delivery;
import io.sluice.client.SluiceClient;
import io.sluice.client.TopicSubscription;
import io.sluice.model.Attributes;
import io.sluice.model.Compression;
import io.sluice.model.SluiceException;
import io.sluice.model.StartAt;
import io.sluice.ops.view.MessageView;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "consume",
        description = "Print a topic's messages, a line each, as a member of a group.",
        sortOptions = false,
        footer = """

                Examples:
                  sluice consume orders --count 10
                  sluice consume orders --group audit --from 1h --tags 'paid || refunded'
                  sluice consume orders --group export --idle 2s --json > orders.jsonl\
                """)
public final class Consume implements Callable<Integer> {
    private static final Duration POLL = Duration.ofMillis(100);
    private static final int MAX_UNFLUSHED = 256;

    /** A write to a pipe that nobody empties never returns. */
    private static final Duration STOP_WITHIN = Duration.ofSeconds(5);

    @Parameters(paramLabel = "TOPIC", description = "If it does not exist yet, it is waited for.")
    String topic = "";

    @Mixin
    NamesrvOption namesrv = new NamesrvOption();

    @Option(
            names = {"-g", "--group"},
            paramLabel = "NAME",
            description = "A group goes on from where it stopped. Default: ${DEFAULT-VALUE}.")
    String group = "sluice-cli";

    @Option(
            names = "--from",
            paramLabel = "WHEN",
            description = "Where a group that is new to the topic starts: earliest, latest, "
                    + "a time such as 2026-01-31T09:00:00Z, or an age such as 15m. "
                    + "Default: the subscription's start, or earliest.")
    @Nullable
    String from;

    @Option(
            names = {"--filter", "--tags"},
            paramLabel = "FILTER",
            description = "Only these tags, such as 'paid || refunded', or a condition, such as 'sql: amount > 100'.")
    String tags = "*";

    @Option(names = "--count", paramLabel = "N", description = "Stop after this many messages.")
    long count = Long.MAX_VALUE;

    @Option(names = "--idle", paramLabel = "TIME", description = "Stop when no message has come for this long.")
    @Nullable
    Duration idle;

    @Option(names = "--json", description = "Print each message as a line of JSON, with its attributes.")
    boolean json;

    private final Output out = new Output();
    private final List<Delivery> unflushed = new ArrayList<>();
    private int exitCode = Exit.OK;

    @Override
    public Integer call() {
        CommandFailure.checkUsage(count > 0, "--count must be 1 or more.");
        ConsumerOptions options = ConsumerOptions.defaults().startAt(startAt());
        return StopSignal.during(STOP_WITHIN, stop -> {
            try (SluiceClient client = namesrv.client()) {
                TopicSubscription subscription = client.consumer(group, options).subscribe(topic, tags);
                if (!NamesrvOption.topicExists(client, topic)) {
                    Terminal.warn("the topic '" + topic + "' does not exist yet. Waiting for it.");
                }
                try (BlockingReceiver receiver = subscription.openReceiver()) {
                    copy(receiver, stop);
                }
            }
            return exitCode;
        });
    }

    private void copy(BlockingReceiver receiver, StopSignal stop) {
        long written = 0;
        long lastNs = System.nanoTime();
        while (written < count && !stop.isReceived()) {
            Optional<Delivery> next = receiver.receive(unflushed.isEmpty() ? POLL : Duration.ZERO);
            if (next.isPresent() && write(next.get())) {
                written++;
            }
            if (next.isEmpty() || unflushed.size() == MAX_UNFLUSHED) {
                flushAndAcknowledge();
            }
            if (next.isPresent()) {
                lastNs = System.nanoTime();
            } else if (idle != null
                    && Duration.ofNanos(System.nanoTime() - lastNs).compareTo(idle) >= 0) {
                break;
            }
        }
        flushAndAcknowledge();
    }

    /** A message whose body cannot be expanded is reported, and its broker makes it a dead letter. */
    private boolean write(Delivery delivery) {
        byte[] body;
        try {
            body = delivery.body();
        } catch (SluiceException e) {
            Terminal.warn("queue %s, offset %s: %s"
                    .formatted(delivery.queue(), delivery.offset(), FailureReporter.describe(e)));
            exitCode = Exit.FAILED;
            delivery.nack(e).await().indefinitely();
            return false;
        }
        if (json) {
            out.json(view(delivery, body));
        } else {
            out.raw(body);
        }
        unflushed.add(delivery);
        return true;
    }

    private void flushAndAcknowledge() {
        out.flush();
        unflushed.forEach(delivery -> delivery.ack().await().indefinitely());
        unflushed.clear();
    }

    private StartAt startAt() {
        if (from == null) {
            return StartAt.DEFAULT;
        }
        return switch (from) {
            case "earliest" -> StartAt.EARLIEST;
            case "latest" -> StartAt.LATEST;
            default -> StartAt.time(When.parse("--from", from, "earliest, latest, "));
        };
    }

    private static MessageView view(Delivery got, byte[] body) {
        long bornMs = got.bornTime().toEpochMilli();
        Attributes attributes = new Attributes(got.id(), bornMs, got.tag(), got.key(), got.properties(), 0, 0);
        StoredMessage message = new StoredMessage(
                got.offset(),
                got.storeTime().toEpochMilli(),
                attributes,
                Unpooled.wrappedBuffer(body),
                Compression.NONE,
                null);
        return MessageView.of(got.topic(), got.broker(), got.queue(), message, MessageView.Encoding.AUTO);
    }
}
