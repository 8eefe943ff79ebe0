package io.sluice.catalog.command;

import io.sluice.catalog.GroupSettings;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.access.Sponsor;
import io.sluice.catalog.common.AddressRange;
import io.sluice.model.Limits;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A change to {@link GroupSettings}. A null field stays as it is, and an empty or zero one goes back to its default.
 */
public record GroupEdit(
        GroupSettings.@Nullable Mode mode,
        @Nullable String proxyUrl,
        @Nullable List<String> owners,
        @Nullable Map<String, String> labels,
        @Nullable Integer maxMembers,
        @Nullable List<String> allow,
        @Nullable List<String> deny,
        @Nullable Long broadcastExpiryMs,
        @Nullable Boolean autoSubscribe,
        @Nullable Integer retries,
        @Nullable Boolean paused,
        @Nullable Boolean fifo,
        @Nullable List<Long> retryDelaysMs) {
    /** As {@code retries}, for which 0 is a number like any other. */
    public static final int NO_RETRIES_SET = -1;

    public static final int MAX_MEMBERS = 10_000;

    public static final int MAX_RETRY_DELAYS = 64;

    private static final int MAX_RANGES = 256;
    private static final int MAX_TEXT_LENGTH = 128;
    private static final int MAX_URL_LENGTH = 2048;
    private static final int MAX_PORT = 65_535;
    private static final long MIN_EXPIRY_MS = 1000;

    public static GroupEdit of(GroupSettings.Mode mode) {
        return new GroupEdit(mode, null, null, null, null, null, null, null, null, null, null, null, null);
    }

    public static GroupEdit autoSubscribing(
            int retries, boolean paused, @Nullable Boolean fifo, @Nullable List<Long> retryDelaysMs) {
        return new GroupEdit(
                null, null, null, null, null, null, null, null, true, retries, paused, fifo, retryDelaysMs);
    }

    /** Throws a {@link BadSetting}. */
    public GroupSettings applyTo(GroupSettings was, RequestContext context) {
        BadSetting.checkRange("maxMembers", maxMembers, 0, MAX_MEMBERS);
        GroupSettings settings = new GroupSettings(
                Objects.requireNonNullElse(mode, was.mode()),
                proxyUrl == null ? was.proxyUrl() : checkedUrl(proxyUrl),
                sponsor(was, context),
                owners == null ? was.owners() : ProfileEdit.checkedOwners(owners),
                labels == null ? was.labels() : ProfileEdit.checkedLabels(labels),
                Objects.requireNonNullElse(maxMembers, was.maxMembers()),
                allow == null ? was.allow() : ranges("allow", allow),
                deny == null ? was.deny() : ranges("deny", deny),
                broadcastExpiryMs == null ? was.broadcastExpiryMs() : checkedExpiry(broadcastExpiryMs),
                Objects.requireNonNullElse(autoSubscribe, was.autoSubscribe()),
                retries == null ? was.retries() : checkedRetries(retries),
                Objects.requireNonNullElse(paused, was.paused()),
                Objects.requireNonNullElse(fifo, was.fifo()),
                retryDelaysMs == null ? was.retryDelaysMs() : checkedDelays(retryDelaysMs));
        if (settings.mode() == GroupSettings.Mode.PROXY && settings.proxyUrl() == null) {
            throw new BadSetting("proxyUrl", "is missing. A group in proxy mode needs it.");
        }
        return settings;
    }

    /**
     * Whoever starts the posting, or says where it goes. A URL that is given by itself counts even if it is the same,
     * so that another user can take over; a manifest, which repeats everything, takes nothing over.
     */
    private @Nullable Sponsor sponsor(GroupSettings was, RequestContext context) {
        if ("".equals(proxyUrl)) {
            return null;
        }
        boolean starts = mode == GroupSettings.Mode.PROXY && was.mode() != mode;
        boolean directs = proxyUrl != null && (mode == null || !proxyUrl.equals(was.proxyUrl()));
        return starts || directs ? context.sponsor() : was.proxySponsor();
    }

    private static @Nullable Integer checkedRetries(int retries) {
        BadSetting.checkRange("retries", retries, NO_RETRIES_SET, SubscriptionEdit.MAX_RETRIES);
        return retries == NO_RETRIES_SET ? null : retries;
    }

    private static List<Long> checkedDelays(List<Long> delaysMs) {
        if (delaysMs.size() > MAX_RETRY_DELAYS || delaysMs.stream().anyMatch(Objects::isNull)) {
            throw new BadSetting("retryDelaysMs", "must be a list of up to " + MAX_RETRY_DELAYS + " numbers.");
        }
        delaysMs.forEach(delayMs -> BadSetting.checkRange("retryDelaysMs", delayMs, 0, Limits.MAX_DELAY_MS));
        return List.copyOf(delaysMs);
    }

    private static long checkedExpiry(long expiryMs) {
        if (expiryMs == 0) {
            return GroupSettings.DEFAULT.broadcastExpiryMs();
        }
        BadSetting.checkRange("broadcastExpiryMs", expiryMs, MIN_EXPIRY_MS, Limits.MAX_DELAY_MS);
        return expiryMs;
    }

    private static List<AddressRange> ranges(String field, List<String> texts) {
        BadSetting.checkTexts(field, texts, MAX_RANGES, MAX_TEXT_LENGTH);
        return texts.stream()
                .map(text -> BadSetting.parse(field, text, AddressRange::parse))
                .distinct()
                .toList();
    }

    /** The refusal does not repeat the URL, which may hold a password. */
    private static @Nullable String checkedUrl(String text) {
        if (text.isEmpty()) {
            return null;
        }
        if (text.length() > MAX_URL_LENGTH || !isPlainHttp(text)) {
            throw new BadSetting(
                    "proxyUrl",
                    "must be an http or https URL of up to %s characters, with no user or fragment."
                            .formatted(MAX_URL_LENGTH));
        }
        return text;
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
