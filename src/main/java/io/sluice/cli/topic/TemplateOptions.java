package io.sluice.cli.topic;

import io.sluice.admin.body.TemplateChange;
import io.sluice.cli.call.ProfileOptions;
import io.sluice.model.MessageType;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What can be given for a topic or a template alike. */
final class TemplateOptions {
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

    @Option(names = "--description", paramLabel = "TEXT", description = "What it is for.")
    @Nullable
    String description;

    @Option(
            names = "--message-type",
            paramLabel = "TYPE",
            description = "mixed, normal, fifo, delay, transaction, lite or priority.")
    @Nullable
    MessageType messageType;

    @Mixin
    ProfileOptions profile = new ProfileOptions();

    TemplateChange toChange(@Nullable String reason) {
        return new TemplateChange(
                queues,
                readQueues,
                writeQueues,
                perm,
                retention == null ? null : retention.toMillis(),
                profile.owners(),
                description,
                profile.labels(),
                messageType,
                reason);
    }
}
