package io.sluice.catalog;

import io.sluice.catalog.access.Secret;
import io.sluice.catalog.access.Sponsor;
import io.sluice.catalog.common.AddressRange;
import io.sluice.catalog.common.Patch;
import io.sluice.catalog.common.Profile;
import io.sluice.model.BadSetting;
import io.sluice.model.Descriptor;
import io.sluice.model.Descriptors;
import io.sluice.model.Domain;
import io.sluice.model.Limits;
import io.sluice.model.SubscriptionSettings;
import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What operators have set for a group.
 *
 * @param proxySponsor who had its messages posted to {@code proxyUrl}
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
    public static final int MAX_RETRY_DELAYS = 64;
    public static final int MEMBER_LIMIT = 10_000;
    private static final int MAX_URL_LENGTH = 2048;
    private static final int MAX_PORT = 65_535;
    private static final Domain<List<AddressRange>> RANGES = Domain.list(256, Profile.MAX_TEXT_LENGTH);

    public static final Descriptor<Mode> MODE = Descriptor.of("mode", Domain.<Mode>choice())
            .byDefault(Mode.CLUSTER)
            .describe("Mode", "How its members divide the messages.");
    public static final Descriptor<String> PROXY_URL = Descriptor.of(
                    "proxyUrl", Domain.text(MAX_URL_LENGTH).and(GroupSettings::checkUrl))
            .unsetBy("")
            .onlyIf(MODE, Mode.PROXY)
            .describe("Proxy URL", "Where brokers post messages in proxy mode.");
    public static final Descriptor<List<String>> OWNERS = Profile.OWNERS;
    public static final Descriptor<Map<String, String>> LABELS = Profile.LABELS;
    public static final Descriptor<Integer> MAX_MEMBERS = Descriptor.<Integer>of(
                    "maxMembers", Domain.number(0, MEMBER_LIMIT))
            .byDefault(0)
            .whenUnset("Any number")
            .describe("Max members", "Active members of a topic; the rest stand by. 0 is any number.");
    public static final Descriptor<List<AddressRange>> ALLOW = Descriptor.of("allow", RANGES)
            .byDefault(List.of())
            .whenUnset("All")
            .describe("Allow", "The only addresses that may read, such as 10.0.0.0/8.");
    public static final Descriptor<List<AddressRange>> DENY =
            Descriptor.of("deny", RANGES).byDefault(List.of()).describe("Deny", "Addresses that may not read.");
    public static final Descriptor<Long> BROADCAST_EXPIRY = Descriptor.of(
                    "broadcastExpiryMs", Domain.duration(1000, Limits.MAX_DELAY_MS))
            .byDefault(Duration.ofDays(7).toMillis())
            .unsetBy(0L)
            .onlyIf(MODE, Mode.BROADCAST)
            .describe("Broadcast expiry", "Keep an absent member's offsets this long.");
    public static final Descriptor<Boolean> AUTO_SUBSCRIBE = Descriptor.of("autoSubscribe", Domain.flag())
            .byDefault(false)
            .describe("Auto-subscribe", "Let it read any topic while autoCreateSubscriptionGroup is off.");
    public static final Descriptor<Integer> RETRIES = Descriptor.of("retries", SubscriptionSettings.RETRIES.domain())
            .unsetBy(-1)
            .whenUnset("The application's")
            .describe("Retries", "For subscriptions without their own.");
    public static final Descriptor<Boolean> PAUSED =
            Descriptor.of("paused", Domain.flag()).byDefault(false).describe("Paused", "Stop all its subscriptions.");
    public static final Descriptor<Boolean> FIFO = Descriptor.of("fifo", Domain.flag())
            .byDefault(false)
            .describe("FIFO", "Keep each message group in order, unless a subscription has its own order.");
    public static final Descriptor<List<Long>> RETRY_DELAYS = Descriptor.of(
                    "retryDelaysMs", Domain.durations(MAX_RETRY_DELAYS, Limits.MAX_DELAY_MS))
            .byDefault(List.of())
            .whenUnset("RocketMQ's")
            .describe(
                    "Retry delays",
                    "Before each retry of a gRPC push consumer without a backoff. The last one repeats.");

    public static final GroupSettings DEFAULT = Descriptors.defaults(GroupSettings.class);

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

    public static Patch<GroupSettings> inMode(Mode mode) {
        return Patch.of(GroupSettings.class).set(MODE, mode);
    }

    /** Throws a {@link BadSetting}. */
    public GroupSettings patched(Patch<GroupSettings> patch, RequestContext context) {
        GroupSettings next = patch.applyTo(this);
        if (next.proxyUrl == null) {
            if (next.mode == Mode.PROXY) {
                throw new BadSetting(PROXY_URL.name(), "is missing. A group in proxy mode needs it.");
            }
            return next.sponsoredBy(null);
        }
        // A URL that is given by itself counts even if it is the same, so that another user can take over. A manifest,
        // which repeats everything, takes nothing over.
        boolean starts = next.mode == Mode.PROXY && mode != Mode.PROXY;
        boolean directs = patch.touches(PROXY_URL) && (!patch.touches(MODE) || !next.proxyUrl.equals(proxyUrl));
        return starts || directs ? next.sponsoredBy(context.sponsor()) : next;
    }

    /** For a view or an export. A URL can hold a secret. */
    public GroupSettings shown(boolean showsUrl) {
        return PROXY_URL.setIn(sponsoredBy(null), showsUrl || proxyUrl == null ? proxyUrl : Secret.HIDDEN.text());
    }

    public GroupSettings sponsoredBy(@Nullable Sponsor sponsor) {
        return Descriptors.with(this, Collections.singletonMap("proxySponsor", sponsor));
    }

    public boolean admits(InetAddress address) {
        return !covers(deny, address) && (allow.isEmpty() || covers(allow, address));
    }

    /** A subscription's settings, with what the group sets for them all. */
    public SubscriptionSettings applyTo(SubscriptionSettings own) {
        SubscriptionSettings settings =
                retries != null && own.retries() == null ? SubscriptionSettings.RETRIES.setIn(own, retries) : own;
        if (fifo && own.order() == null) {
            settings = SubscriptionSettings.ORDER.setIn(settings, SubscriptionSettings.Order.FIFO);
        }
        return paused ? SubscriptionSettings.PAUSED.setIn(settings, true) : settings;
    }

    private static boolean covers(List<AddressRange> ranges, InetAddress address) {
        return ranges.stream().anyMatch(range -> range.contains(address));
    }

    /** The refusal does not repeat the URL, which may hold a password. */
    private static void checkUrl(String name, String text) {
        if (!isPlainHttp(text)) {
            throw new BadSetting(name, "must be an http or https URL, with no user or fragment.");
        }
    }

    private static boolean isPlainHttp(String text) {
        try {
            URI url = new URI(text);
            return ("http".equals(url.getScheme()) || "https".equals(url.getScheme()))
                    && url.getHost() != null
                    && url.getPort() <= MAX_PORT
                    && url.getRawUserInfo() == null
                    && url.getRawFragment() == null;
        } catch (URISyntaxException e) {
            return false;
        }
    }
}
