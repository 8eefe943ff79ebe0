package io.sluice.catalog;

import io.sluice.catalog.access.Sponsor;
import io.sluice.catalog.common.AddressRange;
import io.sluice.model.SubscriptionSettings;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What operators have set for a group.
 *
 * @param proxyUrl where messages go in {@link Mode#PROXY}, which needs it
 * @param proxySponsor who had them posted there
 * @param maxMembers how many members may read one topic, while the rest stand by; 0 is any number
 * @param allow empty allows every address that is not denied
 * @param broadcastExpiryMs how long the offsets of a broadcast member outlive its last use of them
 * @param autoSubscribe whether it may read a new topic even while {@code autoCreateSubscriptionGroup} is off
 * @param retries for each subscription that has no number of its own; null leaves it to the application
 * @param paused stops all its subscriptions, whatever they say
 * @param fifo gives the order {@code FIFO} to each subscription that has none of its own
 * @param retryDelaysMs before each retry of a gRPC push consumer, if its subscription has no back-off. The last one
 *     repeats, and none means RocketMQ's.
 */
public record GroupSettings(
        Mode mode,
        @Nullable String proxyUrl,
        @Nullable Sponsor proxySponsor,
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
        List<Long> retryDelaysMs) {
    public static final GroupSettings DEFAULT = new GroupSettings(
            Mode.CLUSTER,
            null,
            null,
            List.of(),
            Map.of(),
            0,
            List.of(),
            List.of(),
            Duration.ofDays(7).toMillis(),
            false,
            null,
            false,
            false,
            List.of());

    /** Records from 0.1.0 have no delays. */
    public GroupSettings {
        retryDelaysMs = Objects.requireNonNullElse(retryDelaysMs, List.of());
    }

    public enum Mode {
        /** Each queue has one owner among the members. */
        CLUSTER,
        /** Every member reads every queue. */
        BROADCAST,
        /** The brokers read for the group, and post to its URL. */
        PROXY,
        /** Any member may have any message, under a lease. */
        SHARED
    }

    public GroupSettings with(List<String> newOwners, @Nullable Sponsor newSponsor) {
        return new GroupSettings(
                mode,
                proxyUrl,
                newSponsor,
                newOwners,
                labels,
                maxMembers,
                allow,
                deny,
                broadcastExpiryMs,
                autoSubscribe,
                retries,
                paused,
                fifo,
                retryDelaysMs);
    }

    public boolean admits(InetAddress address) {
        return !covers(deny, address) && (allow.isEmpty() || covers(allow, address));
    }

    /** A subscription's settings, with what the group sets for them all. */
    public SubscriptionSettings applyTo(SubscriptionSettings own) {
        SubscriptionSettings settings = retries != null && own.retries() == null ? own.withRetries(retries) : own;
        if (fifo && own.order() == null) {
            settings = settings.withOrder(SubscriptionSettings.Order.FIFO);
        }
        return paused ? SubscriptionSettings.PAUSED.over(settings) : settings;
    }

    private static boolean covers(List<AddressRange> ranges, InetAddress address) {
        return ranges.stream().anyMatch(range -> range.contains(address));
    }
}
