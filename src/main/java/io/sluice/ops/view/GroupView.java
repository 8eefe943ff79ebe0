package io.sluice.ops.view;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupSettings;
import io.sluice.catalog.access.Secret;
import io.sluice.catalog.common.AddressRange;
import io.sluice.catalog.common.Versioned;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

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
        GroupSettings.Mode mode,
        @Nullable String proxyUrl,
        List<String> owners,
        Map<String, String> labels,
        int maxMembers,
        List<AddressRange> allow,
        List<AddressRange> deny,
        long broadcastExpiryMs,
        boolean autoSubscribe,
        @Nullable Integer retries,
        boolean paused,
        boolean fifo,
        List<Long> retryDelaysMs,
        Map<String, Instant> evictedUntil,
        List<SubscriptionView> subscriptions)
        implements Versioned {
    /** An older node's answer has no delays. */
    public GroupView {
        retryDelaysMs = Objects.requireNonNullElse(retryDelaysMs, List.of());
    }

    /** A URL can hold a secret, so {@code showsUrl} says by the group's name whether the caller may see it. */
    public static GroupView of(Catalog catalog, Group group, Predicate<String> showsUrl) {
        GroupSettings settings = group.settings();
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
                settings.mode(),
                settings.proxyUrl() == null || showsUrl.test(group.name()) ? settings.proxyUrl() : Secret.HIDDEN.text(),
                settings.owners(),
                settings.labels(),
                settings.maxMembers(),
                settings.allow(),
                settings.deny(),
                settings.broadcastExpiryMs(),
                settings.autoSubscribe(),
                settings.retries(),
                settings.paused(),
                settings.fifo(),
                settings.retryDelaysMs(),
                evicted,
                catalog.subscriptions().of(group.id()).stream()
                        .map(each -> SubscriptionView.of(catalog, each))
                        .sorted(Comparator.comparing(SubscriptionView::topic))
                        .toList());
    }
}
