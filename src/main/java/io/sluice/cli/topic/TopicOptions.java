package io.sluice.cli.topic;

import io.sluice.admin.body.TopicChange;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What can be given for a topic, new or old. */
final class TopicOptions {
    @Mixin
    TemplateOptions values = new TemplateOptions();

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

    TopicChange toChange(@Nullable String reason) {
        return new TopicChange(values.toChange(reason), brokers, cluster, totalQueues, messagesPerDay);
    }
}
