package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.access.Quota;
import io.sluice.model.BadSetting;
import io.sluice.model.Names;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sets a {@link Quota}, which may come before its user or topic. With both rates 0 it deletes it. */
public record PutQuota(
        String name,
        long messagesPerSecond,
        long bytesPerSecond,
        @Nullable Long expectedVersion,
        RequestContext context)
        implements Command {

    static final int MAX_QUOTAS = 20_000;
    static final long MAX_RATE = 1L << 40;

    public PutQuota {
        if (name.startsWith(Quota.OF_USER)) {
            PutUser.checkName(name.substring(Quota.OF_USER.length()));
        } else if (name.startsWith(Quota.OF_TOPIC)) {
            BadSetting.parse("name", name.substring(Quota.OF_TOPIC.length()), Names::checkTopic);
        } else {
            throw new BadSetting("name", "must be user:NAME or topic:NAME.");
        }
        BadSetting.checkRange("messagesPerSecond", messagesPerSecond, 0, MAX_RATE);
        BadSetting.checkRange("bytesPerSecond", bytesPerSecond, 0, MAX_RATE);
    }

    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        Map<String, Quota> all = catalog.access().quotas();
        boolean deletes = messagesPerSecond == 0 && bytesPerSecond == 0;
        Quota was = deletes
                ? Records.find("quota", name, all, expectedVersion)
                : Records.findToPut("quota", name, all, expectedVersion);
        if (deletes) {
            draft.governance().quotas.delete(name);
            return draft.showing(was, null)
                    .finish(AuditEntry.Action.CHANGE_QUOTA, name, "Lifted the quota of " + name + ".");
        }
        if (was == null) {
            Records.checkRoom("quotas", all.size(), MAX_QUOTAS);
        }
        Quota quota = new Quota(name, draft.version(), messagesPerSecond, bytesPerSecond);
        draft.governance().quotas.put(quota);
        return draft.showing(was, quota).finish(AuditEntry.Action.CHANGE_QUOTA, name, "Set the quota of " + name + ".");
    }
}
