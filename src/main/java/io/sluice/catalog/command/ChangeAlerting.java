package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.policy.Alerting;
import io.sluice.model.BadSetting;
import io.sluice.model.Limits;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Changes the {@link Alerting}. A null field stays as it is, and an empty URL is none. */
public record ChangeAlerting(
        @Nullable String webhookUrl,
        @Nullable Integer hotQueueRate,
        @Nullable Integer skewRatio,
        @Nullable Long lag,
        @Nullable Integer diskPercent,
        @Nullable Long expectedVersion,
        RequestContext context)
        implements Command {

    private static final int MAX_URL_LENGTH = 2048;

    public ChangeAlerting {
        BadSetting.checkLength("webhookUrl", webhookUrl, MAX_URL_LENGTH);
        BadSetting.checkRange("hotQueueRate", hotQueueRate, 0, Integer.MAX_VALUE);
        BadSetting.checkRange("skewRatio", skewRatio, 0, Limits.MAX_QUEUES_PER_BROKER);
        BadSetting.checkRange("lag", lag, 0, Long.MAX_VALUE);
        BadSetting.checkRange("diskPercent", diskPercent, 0, 100);
        if (skewRatio != null && skewRatio == 1) {
            throw new BadSetting("skewRatio", "is 1, which every topic exceeds. Give 2 or more, or 0 for no alert.");
        }
    }

    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        Alerting was = catalog.governance().alerting();
        Records.checkVersion("record", "alerting", was.version(), expectedVersion);
        Alerting same = at(was.version(), was);
        if (same.equals(was)) {
            return new Transition.Unchanged();
        }
        Alerting alerting = at(draft.version(), was);
        draft.governance().put(alerting);
        String summary = "Changed the alerts' settings: " + Formatting.difference(was, same) + ".";
        return draft.showing(was.masked(), alerting.masked())
                .finish(AuditEntry.Action.CHANGE_ALERTING, "alerting", summary);
    }

    private Alerting at(long version, Alerting was) {
        return new Alerting(
                version,
                webhookUrl == null ? was.webhookUrl() : webhookUrl.isEmpty() ? null : webhookUrl,
                Objects.requireNonNullElse(hotQueueRate, was.hotQueueRate()),
                Objects.requireNonNullElse(skewRatio, was.skewRatio()),
                Objects.requireNonNullElse(lag, was.lag()),
                Objects.requireNonNullElse(diskPercent, was.diskPercent()));
    }
}
