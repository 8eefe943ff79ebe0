package io.sluice.cli.topic;

import io.sluice.catalog.Topic;
import io.sluice.cli.call.AdminClient;
import io.sluice.cli.call.AdminOptions;
import io.sluice.cli.call.ListFilter;
import io.sluice.cli.table.TopicTables;
import io.sluice.ops.topic.TopicFilter;
import io.sluice.ops.view.TopicView;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "list", description = "List topics, with their rates and backlogs.")
final class TopicList implements Runnable {
    @Mixin
    ListFilter filter = new ListFilter();

    @Option(names = "--origin", paramLabel = "ORIGIN", description = "automatic, manual, approved or system.")
    Topic.@Nullable Origin origin;

    @Option(names = "--broker", paramLabel = "NAME", description = "Only those on this broker.")
    @Nullable
    String broker;

    @Option(names = "--wild", description = "Only those outside the baseline.")
    @Nullable
    Boolean wild;

    @Option(names = "--sort", paramLabel = "BY", description = "name, created, in, out, backlog or size.")
    TopicFilter.@Nullable Order sort;

    @Option(names = "--limit", paramLabel = "N", description = "Default: all.")
    int limit = Integer.MAX_VALUE;

    @Mixin
    AdminOptions admin = new AdminOptions();

    @Override
    public void run() {
        String path = AdminClient.with(AdminClient.with(filter.addTo("/topics"), "origin", origin), "broker", broker);
        admin.printFirst(
                AdminClient.with(AdminClient.with(path, "wild", wild), "sort", sort),
                limit,
                TopicView.class,
                TopicTables::list);
    }
}
