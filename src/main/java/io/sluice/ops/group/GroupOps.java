package io.sluice.ops.group;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.GroupSettings;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.Topic;
import io.sluice.catalog.command.ChangeGroup;
import io.sluice.catalog.command.ChangeSubscription;
import io.sluice.catalog.command.Command;
import io.sluice.catalog.command.CreateGroup;
import io.sluice.catalog.command.DeleteGroup;
import io.sluice.catalog.command.DeleteSubscription;
import io.sluice.catalog.command.EvictMember;
import io.sluice.catalog.command.Existing;
import io.sluice.catalog.command.GroupEdit;
import io.sluice.catalog.command.PauseQueue;
import io.sluice.catalog.command.PutSubscription;
import io.sluice.catalog.command.RebalanceGroup;
import io.sluice.catalog.command.SubscriptionEdit;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.model.StartAt;
import io.sluice.ops.common.Action;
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

/**
 * Lists, shows, creates, changes and deletes groups and their subscriptions. An edit is tried on this node's copy of
 * the catalog first, because the command's own refusal could not say which field is to blame.
 */
public record GroupOps(CatalogStore catalog, Context context) {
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

    public Action<GroupView> create(String name, GroupEdit values, RequestContext requestContext) {
        return apply(name, new CreateGroup(name, values, false, requestContext));
    }

    public Action<GroupView> change(
            String name, GroupEdit edit, @Nullable Long expectedVersion, RequestContext requestContext) {
        return apply(name, new ChangeGroup(name, edit, expectedVersion, requestContext));
    }

    public Action<Catalog> delete(String name, @Nullable Long expectedVersion, RequestContext requestContext) {
        return Action.of(new DeleteGroup(name, expectedVersion, requestContext), catalog, context);
    }

    public Action<GroupView> rebalance(String name, RequestContext requestContext) {
        return apply(name, new RebalanceGroup(name, requestContext));
    }

    public Action<GroupView> evict(String name, String member, long forMs, RequestContext requestContext) {
        return apply(name, new EvictMember(name, member, forMs, requestContext));
    }

    public SubscriptionView subscription(String group, String topic) {
        return view(catalog.current(), group, topic);
    }

    /** Without a start, the group's clients choose. */
    public Action<SubscriptionView> subscribe(
            String group,
            String topic,
            @Nullable StartAt start,
            SubscriptionEdit values,
            @Nullable Long expectedVersion,
            RequestContext requestContext) {
        Long startMs =
                start == null ? null : start.equals(StartAt.LATEST) ? System.currentTimeMillis() + 1 : start.timeMs();
        return apply(group, topic, new PutSubscription(group, topic, startMs, values, expectedVersion, requestContext));
    }

    public Action<SubscriptionView> change(
            String group,
            String topic,
            SubscriptionEdit edit,
            @Nullable Long expectedVersion,
            RequestContext requestContext) {
        return apply(group, topic, new ChangeSubscription(group, topic, edit, expectedVersion, requestContext));
    }

    public Action<SubscriptionView> pause(
            String group, String topic, QueueName queue, boolean paused, RequestContext requestContext) {
        String broker = queue.broker() != null
                ? queue.broker()
                : QueueName.brokerOf(Existing.topic(catalog.current(), topic), null);
        return apply(group, topic, new PauseQueue(group, topic, broker, queue.queue(), paused, requestContext));
    }

    public Action<Catalog> unsubscribe(
            String group, String topic, @Nullable Long expectedVersion, RequestContext requestContext) {
        return Action.of(new DeleteSubscription(group, topic, expectedVersion, requestContext), catalog, context);
    }

    /** Whoever may change a group may see its URL. */
    private Action<GroupView> apply(String group, Command command) {
        return Action.of(command, catalog, context)
                .map(after -> GroupView.of(after, Existing.group(after, group), name -> true));
    }

    private Action<SubscriptionView> apply(String group, String topic, Command command) {
        return Action.of(command, catalog, context).map(after -> view(after, group, topic));
    }

    private static SubscriptionView view(Catalog now, String group, String topic) {
        return SubscriptionView.of(
                now, Existing.subscription(now, Existing.group(now, group), Existing.topic(now, topic)));
    }
}
