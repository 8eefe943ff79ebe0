package io.sluice.ops.group;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.GroupSettings;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.Topic;
import io.sluice.catalog.command.Command;
import io.sluice.catalog.command.Existing;
import io.sluice.catalog.command.PauseQueue;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.ops.common.Action;
import io.sluice.ops.common.CatalogOps;
import io.sluice.ops.common.Paging;
import io.sluice.ops.common.QueueName;
import io.sluice.ops.topic.TopicFilter;
import io.sluice.ops.view.GroupView;
import io.sluice.ops.view.Page;
import io.sluice.ops.view.SubscriptionView;
import io.vertx.core.Context;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists, shows, creates, changes and deletes groups and their subscriptions. */
public record GroupOps(CatalogStore catalog, Context context) implements CatalogOps {
    /** A null field matches everything. {@code label} is a label's name, or {@code NAME=VALUE}. */
    public record Filter(
            @Nullable String topic,
            @Nullable String owner,
            @Nullable String label) {
        boolean admits(GroupSettings group) {
            return (owner == null || group.owners().contains(owner))
                    && (label == null || TopicFilter.hasLabel(group.labels(), label));
        }
    }

    /** In the order of their names. With a topic, only those that subscribe to it. */
    public Page<GroupView> list(Filter filter, Paging paging, Predicate<String> showsUrl) {
        String topic = filter.topic();
        Catalog now = catalog.current();
        Topic read = topic == null ? null : Existing.topic(now, topic);
        Stream<GroupView> rest = now.groups().stream()
                .filter(group -> paging.includes(group.name()) && filter.admits(group.settings()))
                .filter(group -> read == null || now.subscriptions().find(group.id(), read.id()) != null)
                .map(group -> GroupView.of(now, group, showsUrl));
        return Page.of(rest, paging.limit(), GroupView::name);
    }

    public GroupView show(String name, Predicate<String> showsUrl) {
        Catalog now = catalog.current();
        return GroupView.of(now, Existing.group(now, name), showsUrl);
    }

    public SubscriptionView subscription(String group, String topic) {
        return view(catalog.current(), group, topic);
    }

    public Action<SubscriptionView> pause(
            String group, String topic, QueueName queue, boolean paused, RequestContext requestContext) {
        String broker = queue.broker() != null
                ? queue.broker()
                : QueueName.brokerOf(Existing.topic(catalog.current(), topic), null);
        return apply(group, topic, new PauseQueue(group, topic, broker, queue.queue(), paused, requestContext));
    }

    /** Whoever may change a group may see its URL. */
    public Action<GroupView> apply(String group, Command command) {
        return act(command).map(after -> GroupView.of(after, Existing.group(after, group), name -> true));
    }

    public Action<SubscriptionView> apply(String group, String topic, Command command) {
        return act(command).map(after -> view(after, group, topic));
    }

    private static SubscriptionView view(Catalog now, String group, String topic) {
        return SubscriptionView.of(
                now, Existing.subscription(now, Existing.group(now, group), Existing.topic(now, topic)));
    }
}
