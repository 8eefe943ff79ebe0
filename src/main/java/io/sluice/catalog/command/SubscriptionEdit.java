package io.sluice.catalog.command;

import io.sluice.model.Filter;
import io.sluice.model.Limits;
import io.sluice.model.SubscriptionSettings;
import io.sluice.model.Text;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A change to a subscription's settings. A null field stays as it is.
 *
 * @param clear the names of the settings that are left to the application again
 */
public record SubscriptionEdit(SubscriptionSettings values, List<String> clear) {
    private static final List<String> NAMES = Arrays.stream(SubscriptionSettings.class.getRecordComponents())
            .map(RecordComponent::getName)
            .toList();
    private static final int MAX_TAGS_LENGTH = 1024;
    public static final int MAX_RETRIES = 1000;
    private static final int MAX_CONCURRENCY = 1024;
    private static final int MAX_BATCH = 4096;
    private static final long DAY_MS = 86_400_000;

    /** Throws a {@link BadSetting}. */
    public SubscriptionSettings applyTo(SubscriptionSettings was) {
        for (String name : clear) {
            if (name == null || !NAMES.contains(name)) {
                throw new BadSetting(
                        "clear",
                        "names %s. The settings are %s."
                                .formatted(Text.quote(String.valueOf(name)), String.join(", ", NAMES)));
            }
        }
        if (!cleared(values).equals(values)) {
            throw new BadSetting("clear", "names a setting that is also given a value.");
        }
        SubscriptionSettings settings = values.over(cleared(was));
        check(settings);
        return settings;
    }

    private static void check(SubscriptionSettings settings) {
        String tags = settings.tags();
        BadSetting.checkLength("tags", tags, MAX_TAGS_LENGTH);
        if (tags != null) {
            BadSetting.parse("tags", tags, Filter::parse);
        }
        BadSetting.checkRange("retries", settings.retries(), 0, MAX_RETRIES);
        BadSetting.checkRange("backoffMs", settings.backoffMs(), 1, DAY_MS);
        BadSetting.checkRange(
                "maxBackoffMs",
                settings.maxBackoffMs(),
                Objects.requireNonNullElse(settings.backoffMs(), 1L),
                7 * DAY_MS);
        BadSetting.checkRange("concurrency", settings.concurrency(), 1, MAX_CONCURRENCY);
        BadSetting.checkRange("pullBatch", settings.pullBatch(), 1, MAX_BATCH);
        BadSetting.checkRange("consumeBatch", settings.consumeBatch(), 1, MAX_BATCH);
        BadSetting.checkRange("timeoutMs", settings.timeoutMs(), 0, DAY_MS);
        BadSetting.checkRange("delayMs", settings.delayMs(), 0, Limits.MAX_DELAY_MS);
        BadSetting.checkRange("lagAlarm", settings.lagAlarm(), 0, 1_000_000_000_000L);
    }

    private SubscriptionSettings cleared(SubscriptionSettings was) {
        return new SubscriptionSettings(
                kept("tags", was.tags()),
                kept("retries", was.retries()),
                kept("backoffMs", was.backoffMs()),
                kept("maxBackoffMs", was.maxBackoffMs()),
                kept("concurrency", was.concurrency()),
                kept("pullBatch", was.pullBatch()),
                kept("consumeBatch", was.consumeBatch()),
                kept("timeoutMs", was.timeoutMs()),
                kept("delayMs", was.delayMs()),
                kept("lagAlarm", was.lagAlarm()),
                kept("order", was.order()),
                kept("paused", was.paused()));
    }

    private <T> @Nullable T kept(String name, @Nullable T value) {
        return clear.contains(name) ? null : value;
    }
}
