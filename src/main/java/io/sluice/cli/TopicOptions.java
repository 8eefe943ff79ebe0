package io.sluice.cli;

import io.sluice.admin.body.NewTopic;
import io.sluice.admin.body.TopicChange;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What can be given for a topic, new or old. */
final class TopicOptions {
    @Option(names = "--queues", paramLabel = "N", description = "Read and write queues on each broker.")
    @Nullable
    Integer queues;

    @Option(names = "--read-queues", paramLabel = "N", description = "The queues that consumers read.")
    @Nullable
    Integer readQueues;

    @Option(names = "--write-queues", paramLabel = "N", description = "The queues that producers write to.")
    @Nullable
    Integer writeQueues;

    @Option(names = "--perm", paramLabel = "BITS", description = "2 is write, 4 is read, 6 is both.")
    @Nullable
    Integer perm;

    @Option(
            names = "--retention",
            paramLabel = "TIME",
            description = "How long to keep messages, such as 12h. 0 is as long as the broker does.")
    @Nullable
    Duration retention;

    @Option(names = "--brokers", split = ",", paramLabel = "NAME", description = "All the brokers that it is to be on.")
    @Nullable
    List<String> brokers;

    @Option(names = "--cluster", paramLabel = "NAME", description = "Keep it to brokers with this brokerClusterName.")
    @Nullable
    String cluster;

    @Option(names = "--total-queues", paramLabel = "N", description = "Queues in all, on the least loaded brokers.")
    @Nullable
    Integer totalQueues;

    @Option(names = "--messages-per-day", paramLabel = "N", description = "Gives it a queue for each million.")
    @Nullable
    Long messagesPerDay;

    @Mixin
    ReasonOption reason = new ReasonOption();

    NewTopic toNewTopic(String name) {
        return new NewTopic(
                name,
                queues,
                readQueues,
                writeQueues,
                perm,
                retentionMs(),
                brokers,
                cluster,
                totalQueues,
                messagesPerDay,
                reason.text);
    }

    TopicChange toChange() {
        CommandFailure.checkUsage(
                Stream.of(
                                queues,
                                readQueues,
                                writeQueues,
                                perm,
                                retention,
                                brokers,
                                cluster,
                                totalQueues,
                                messagesPerDay)
                        .anyMatch(Objects::nonNull),
                "Say what to change, such as --queues, --brokers, --perm or --retention.");
        return toNewTopic("").values();
    }

    private @Nullable Long retentionMs() {
        return retention == null ? null : retention.toMillis();
    }
}
