package io.sluice.ops.view;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupSettings;
import io.sluice.catalog.common.Versioned;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * A group's record, as in {@link GroupSettings}.
 *
 * @param evictedUntil by the member's id
 */
public record GroupView(
        String name,
        long id,
        long version,
        Instant createdAt,
        @JsonUnwrapped GroupSettings settings,
        Map<String, Instant> evictedUntil,
        List<SubscriptionView> subscriptions)
        implements Versioned {

    /** A URL can hold a secret, so {@code showsUrl} says by the group's name whether the caller may see it. */
    public static GroupView of(Catalog catalog, Group group, Predicate<String> showsUrl) {

        Map<String, Instant> evicted = new TreeMap<>();
        group.orders()
                .evictedUntilMs()
                .forEach((member, untilMs) -> evicted.put(member, Instant.ofEpochMilli(untilMs)));
        evicted.values().removeIf(Instant.now()::isAfter);
        return new GroupView(
                group.name(),
                group.id(),
                group.version(),
                Instant.ofEpochMilli(group.createdAtMs()),
                group.settings().shown(showsUrl.test(group.name())),
                evicted,
                catalog.subscriptions().of(group.id()).stream()
                        .map(each -> SubscriptionView.of(catalog, each))
                        .sorted(Comparator.comparing(SubscriptionView::topic))
                        .toList());
    }
}
