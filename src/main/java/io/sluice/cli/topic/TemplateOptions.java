package io.sluice.cli.topic;

import io.sluice.admin.body.TemplateChange;
import io.sluice.cli.call.SettingOptions;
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

    @Mixin
    SettingOptions.OfTopic settings = new SettingOptions.OfTopic();

    TemplateChange toChange(@Nullable String reason) {
        return new TemplateChange(queues, readQueues, writeQueues, perm, settings.toPatch(), reason);
    }
}
