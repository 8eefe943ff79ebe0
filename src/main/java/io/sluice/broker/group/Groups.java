package io.sluice.broker.group;

import io.sluice.broker.topic.OpenTopic;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupSettings;
import io.sluice.catalog.GroupTopics;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.Subscription;
import io.sluice.catalog.command.ChangeGroup;
import io.sluice.catalog.command.CreateGroup;
import io.sluice.catalog.command.Existing;
import io.sluice.catalog.command.FirstUse;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.StartAt;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds groups and their subscriptions in the catalog, and creates them on their first use, for one event loop. */
public final class Groups {
    private final String broker;
    private final CatalogStore catalog;
    private final Readers readers;
    private final Context context;

    public Groups(String broker, CatalogStore catalog, Readers readers, Context context) {
        this.broker = broker;
        this.readers = readers;
        this.catalog = catalog;
        this.context = context;
    }

    public @Nullable Group find(String name) {
        return catalog.current().findGroup(name);
    }

    /** Throws {@code NO_SUCH_GROUP}. */
    public Group get(String name) {
        return Existing.group(catalog.current(), name);
    }

    /** The future is already complete if the group exists. */
    public Future<Group> findOrCreate(String name, Supplier<RequestContext> cause) {
        return findOrCreate(name, GroupSettings.Mode.CLUSTER, cause);
    }

    /** The same, for a client that chooses the mode of a new group. */
    public Future<Group> findOrCreate(String name, GroupSettings.Mode mode, Supplier<RequestContext> cause) {
        Group group = find(name);
        if (group != null) {
            return Future.succeededFuture(group);
        }

        return catalog.submit(new CreateGroup(name, GroupSettings.inMode(mode), true, cause.get()), context)
                .map(after -> Existing.group(after, name));
    }

    /** The same, for a client that can only lease. A group whose members own its queues becomes a shared one. */
    public Future<Group> findForLeases(String name, Supplier<RequestContext> cause) {
        return findOrCreate(name, GroupSettings.Mode.SHARED, cause).compose(group -> {
            if (group.mode() != GroupSettings.Mode.CLUSTER) {
                return Future.succeededFuture(group);
            }
            // If another change came first, that one stands.
            return catalog.submit(
                            new ChangeGroup(
                                    name,
                                    GroupSettings.inMode(GroupSettings.Mode.SHARED),
                                    group.version(),
                                    cause.get()),
                            context)
                    .transform(changed -> changed.succeeded()
                                    || SluiceException.from(changed.cause()).code() == ErrorCode.STALE_VERSION
                            ? Future.succeededFuture(get(name))
                            : Future.failedFuture(changed.cause()));
        });
    }

    /**
     * Notes that the group reads the topic. The future is already complete if that is known.
     *
     * @param start must be {@link Starts#pin pinned}; null if the client chooses for itself
     */
    public Future<Subscription> subscribe(
            Group group, OpenTopic topic, @Nullable StartAt start, Supplier<RequestContext> cause) {
        if (start != null && GroupTopics.isRetryTopic(topic.id())) {
            throw ErrorCode.NOT_READABLE.exception(
                    "The topic '%s' is only a view. A group gets its retries with their own topics."
                            .formatted(topic.name()));
        }
        if (GroupTopics.isDerived(topic.id())) { // they have no record, and are read from the beginning
            return Future.succeededFuture(
                    Subscription.begin(group.id(), topic.topic(), 0, 0, StartAt.EARLIEST.timeMs()));
        }
        Subscription known = readers.find(group.id(), topic.id());
        if (known != null) {
            return Future.succeededFuture(known);
        }
        FirstUse.checkSubscription(catalog.current(), group, topic.name());
        Long startMs = start == null ? null : Starts.resolve(start, null);
        return Future.fromCompletionStage(readers.record(group.id(), topic.topic(), startMs, cause.get()), context)
                .recover(failure -> Future.failedFuture(Readers.unwrap(failure)));
    }

    /** Throws if the group, or its subscription, does not exist and would not be created on its first use. */
    public void checkMayRead(String name, OpenTopic topic) {
        Group group = find(name);
        if (group == null) {
            FirstUse.checkGroup(catalog.current(), name);
        } else if (!GroupTopics.isDerived(topic.id()) && !isSubscribed(group, topic.id())) {
            FirstUse.checkSubscription(catalog.current(), group, topic.name());
        }
    }

    public SubscriptionConfig config(Group group, long topicId) {
        return SubscriptionConfig.of(group, readers.find(group.id(), topicId), broker);
    }

    public boolean isSubscribed(Group group, long topicId) {
        return readers.find(group.id(), topicId) != null;
    }

    /** The ids of the topics that the group has subscribed to, in order. */
    public List<Long> topicIds(long groupId) {
        return catalog.current().subscriptions().of(groupId).stream()
                .map(Subscription::topicId)
                .sorted()
                .toList();
    }
}
