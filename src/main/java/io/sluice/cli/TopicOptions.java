package io.sluice.cli;

import io.sluice.admin.body.NewTopic;
import io.sluice.admin.body.TopicChange;
import java.time.Duration;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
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

    @Option(names = "--reason", paramLabel = "TEXT", description = "Why, for the audit log.")
    @Nullable
    String reason;

    NewTopic toNewTopic(String name) {
        return new NewTopic(name, queues, readQueues, writeQueues, perm, retentionMs(), reason);
    }

    TopicChange toChange() {
        CommandFailure.checkUsage(
                Stream.of(queues, readQueues, writeQueues, perm, retention).anyMatch(Objects::nonNull),
                "Say what to change: --queues, --read-queues, --write-queues, --perm or --retention.");
        return new TopicChange(queues, readQueues, writeQueues, perm, retentionMs(), reason);
    }

    private @Nullable Long retentionMs() {
        return retention == null ? null : retention.toMillis();
    }
}
