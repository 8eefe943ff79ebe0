package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Group;
import io.sluice.catalog.RequestContext;
import io.sluice.model.BadSetting;
import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.Text;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * Takes a member's queues from it, and gives it none for a while. A client that was only disconnected would be back at
 * once.
 *
 * @param forMs 0 ends an eviction
 */
public record EvictMember(String group, String member, long forMs, RequestContext context) implements Command {
    private static final int MAX_EVICTED = 100;
    private static final long MAX_MS = 86_400_000;

    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        Group found = Existing.group(catalog, group);
        Group.Orders was = found.orders();
        draft.put(found.with(draft.version(), new Group.Orders(was.rebalance(), evicted(was), was.unsubscribed())));
        String summary = forMs == 0
                ? "Let %s back into the group '%s'.".formatted(Text.quote(member), group)
                : "Evicted %s from the group '%s' for %s."
                        .formatted(Text.quote(member), group, Formatting.duration(forMs));
        return draft.finish(AuditEntry.Action.EVICT_MEMBER, group, summary);
    }

    private Map<String, Long> evicted(Group.Orders was) {
        BadSetting.checkRange("forMs", forMs, 0, MAX_MS);
        Map<String, Long> untilMs = new TreeMap<>(was.evictedUntilMs());
        untilMs.put(Names.checkClientId(member), context.timeMs() + forMs);
        untilMs.values().removeIf(until -> until <= context.timeMs());
        if (forMs == 0) {
            untilMs.remove(member);
        }
        if (untilMs.size() > MAX_EVICTED) {
            throw ErrorCode.LIMIT_REACHED.exception(
                    "At most %s members of a group can be evicted at a time. Use its deny list."
                            .formatted(MAX_EVICTED));
        }
        return Collections.unmodifiableMap(untilMs);
    }
}
