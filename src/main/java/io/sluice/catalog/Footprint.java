package io.sluice.catalog;

import io.sluice.catalog.access.Access;
import io.sluice.catalog.access.Grant;
import io.sluice.catalog.access.User;
import io.sluice.catalog.common.Edits;
import io.sluice.catalog.common.Profile;
import io.sluice.heap.HeapLimit;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Estimates the heap, in bytes, that a node needs for the catalog's records. The fixed sizes are measured, and include
 * what brokers and name servers keep for a record. Brokers, nodes, rules and templates are left out: their own limits
 * keep them small.
 */
final class Footprint {
    private static final int TOPIC_BYTES = 500;
    /** A topic's queues on one broker, with their entries in the routes. */
    private static final int PLACEMENT_BYTES = 1000;

    private static final int GROUP_BYTES = 400;
    private static final int SUBSCRIPTION_BYTES = 700;
    private static final int OTHER_RECORD_BYTES = 400;
    /** A string or a number, with its entry in a collection. */
    private static final int ELEMENT_BYTES = 90;

    private static final int ADDRESS_RANGE_BYTES = 150;

    private Footprint() {}

    /** Of the whole catalog. */
    static long of(Catalog catalog) {
        Governance governance = catalog.governance();
        return sum(catalog.topics().stream(), Footprint::of)
                + sum(catalog.groups().stream(), Footprint::of)
                + sum(catalog.subscriptions().all(), Footprint::of)
                + sum(governance.requests().values().stream(), Footprint::of)
                + sum(governance.baseline().values().stream(), Footprint::of)
                + sum(governance.keyValues().values().stream(), Footprint::of)
                + of(catalog.access().users().values().stream(), catalog.access());
    }

    /** By how much a change made the catalog grow. It looks only at the records that the change names. */
    static long growth(Catalog before, Change change, Catalog after) {
        return namedBy(change, after) - namedBy(change, before);
    }

    private static long namedBy(Change change, Catalog catalog) {
        Stream<String> topics =
                Stream.concat(change.topics().stream().map(Topic::name), change.deletedTopics().stream());
        long bytes = sum(topics.distinct().map(catalog::findTopic), Footprint::of)
                + sum(groupIds(change).map(catalog::findGroup), Footprint::of)
                + sum(subscriptionsNamedBy(change, catalog), Footprint::of);
        PolicyChange edits = change.governance();
        if (edits == null) {
            return bytes;
        }
        Governance governance = catalog.governance();
        Access.Difference access = edits.access();
        return bytes
                + sum(named(edits.requests(), TopicRequest::name, governance.requests()), Footprint::of)
                + sum(named(edits.baseline(), name -> name, governance.baseline()), Footprint::of)
                + sum(named(edits.keyValues(), KeyValue::id, governance.keyValues()), Footprint::of)
                + of(
                        named(
                                access == null ? null : access.users(),
                                User::name,
                                catalog.access().users()),
                        catalog.access());
    }

    /** A subscription also goes with its topic or its group, or by an order in its group's record. */
    private static Stream<Subscription> subscriptionsNamedBy(Change change, Catalog catalog) {
        Subscriptions all = catalog.subscriptions();
        Stream<Subscription> put = change.subscriptions().stream()
                .flatMap(each -> Stream.ofNullable(all.find(each.groupId(), each.topicId())));
        Stream<Subscription> ofGroups = groupIds(change).flatMap(id -> all.of(id).stream());
        Stream<Subscription> toTopics = change.deletedTopics().stream()
                .flatMap(name -> Stream.ofNullable(catalog.findTopic(name)))
                .flatMap(topic -> all.to(topic.id()).stream());
        return Stream.of(put, ofGroups, toTopics).flatMap(each -> each).distinct();
    }

    private static Stream<Long> groupIds(Change change) {
        return Stream.concat(change.groups().stream().map(Group::id), change.deletedGroups().stream());
    }

    private static <T> Stream<T> named(@Nullable Edits<T> edits, Function<T, String> key, Map<String, T> records) {
        return edits == null
                ? Stream.empty()
                : Stream.concat(edits.put().stream().map(key), edits.deleted().stream())
                        .distinct()
                        .map(records::get);
    }

    private static long of(Topic topic) {
        return TOPIC_BYTES
                + (long) PLACEMENT_BYTES * topic.placement().size()
                + of(topic.name())
                + of(topic.createdBy())
                + of(topic.creation().account())
                + of(topic.profile());
    }

    private static long of(Group group) {
        GroupSettings settings = group.settings();
        return GROUP_BYTES
                + of(group.name())
                + of(settings.proxyUrl())
                + of(settings.owners(), settings.labels())
                + (long) ADDRESS_RANGE_BYTES
                        * (settings.allow().size() + settings.deny().size());
    }

    private static long of(Subscription subscription) {
        return SUBSCRIPTION_BYTES
                + (long) ELEMENT_BYTES * subscription.firstQueues().size()
                + of(subscription.settings().tags());
    }

    private static long of(TopicRequest request) {
        return OTHER_RECORD_BYTES
                + of(request.filed().actor())
                + of(request.filed().reason())
                + of(request.profile());
    }

    /** Send tokens and quotas are all of about one size, so they are only counted. */
    private static long of(Stream<User> users, Access access) {
        return sum(users, Footprint::of)
                + (long) OTHER_RECORD_BYTES
                        * (access.sendTokens().size() + access.quotas().size());
    }

    private static long of(User user) {
        return OTHER_RECORD_BYTES * (1L + user.tokens().size())
                + (long) ADDRESS_RANGE_BYTES * user.networks().size()
                + sum(user.grants().stream(), Footprint::of);
    }

    private static long of(KeyValue entry) {
        return 2 * of(entry.id()) + of(entry.value());
    }

    private static long of(Grant grant) {
        return ELEMENT_BYTES
                + of(grant.pattern())
                + (long) ADDRESS_RANGE_BYTES * grant.networks().size();
    }

    private static long of(Profile profile) {
        return of(profile.description()) + of(profile.owners(), profile.labels());
    }

    private static long of(List<String> owners, Map<String, String> labels) {
        return sum(Stream.of(owners, labels.keySet(), labels.values()).flatMap(Collection::stream), Footprint::of);
    }

    private static long of(@Nullable String text) {
        return text == null || text.isEmpty() ? 0 : ELEMENT_BYTES + HeapLimit.bytesOf(text);
    }

    private static <T> long sum(Stream<@Nullable T> records, ToLongFunction<T> bytes) {
        return records.filter(Objects::nonNull).mapToLong(bytes).sum();
    }
}
