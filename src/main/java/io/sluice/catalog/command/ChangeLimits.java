package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.policy.CreationLimits;
import io.sluice.model.BadSetting;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Changes the {@link CreationLimits}. A null field stays as it is. Topics that are over a new cap stay. */
public record ChangeLimits(
        @Nullable Integer maxTopics,
        @Nullable Integer maxPerMinute,
        @Nullable Long expectedVersion,
        RequestContext context)
        implements Command {

    public ChangeLimits {
        BadSetting.checkRange("maxTopics", maxTopics, 1, CreationLimits.MAX_TOPICS);
        BadSetting.checkRange("maxPerMinute", maxPerMinute, 1, CreationLimits.MAX_TOPICS);
    }

    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        CreationLimits was = catalog.governance().limits();
        Records.checkVersion("record", "limits", was.version(), expectedVersion);
        if (at(was.version(), was).equals(was)) {
            return new Transition.Unchanged();
        }
        CreationLimits limits = at(draft.version(), was);
        draft.governance().put(limits);
        String summary = "Limited the cluster to %s, and first sends to creating %s a minute."
                .formatted(Formatting.count(limits.maxTopics(), "topic"), limits.maxPerMinute());
        return draft.showing(was, limits).finish(AuditEntry.Action.CHANGE_LIMITS, "limits", summary);
    }

    private CreationLimits at(long version, CreationLimits was) {
        return new CreationLimits(
                version,
                Objects.requireNonNullElse(maxTopics, was.maxTopics()),
                Objects.requireNonNullElse(maxPerMinute, was.maxPerMinute()));
    }
}
