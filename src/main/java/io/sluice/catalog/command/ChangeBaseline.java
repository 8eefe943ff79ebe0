package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.policy.CreationLimits;
import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Changes the list of the topics that are meant to exist. With none left, there is no baseline and no topic is wild.
 *
 * @param replace whether {@code add} is the whole list
 */
public record ChangeBaseline(
        List<String> add,
        List<String> remove,
        boolean replace,
        @Nullable Long expectedVersion,
        RequestContext context) implements Command {

    private static final int MAX_SHOWN = 20;

    /** The audit log holds the first of the names, and not the whole list. */
    record Shown(int size, List<String> names) {}

    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        Set<String> was = catalog.governance().baseline().keySet();
        Records.checkVersion("record", "baseline", catalog.governance().baselineVersion(), expectedVersion);
        add.forEach(Names::checkTopic);
        Set<String> wanted = new TreeSet<>(replace ? Set.of() : was);
        wanted.addAll(add);
        remove.forEach(wanted::remove);
        if (wanted.size() > CreationLimits.MAX_TOPICS) {
            throw ErrorCode.LIMIT_REACHED.exception(
                    "A baseline may have up to " + CreationLimits.MAX_TOPICS + " names.");
        }
        List<String> added = wanted.stream().filter(name -> !was.contains(name)).toList();
        List<String> removed =
                was.stream().filter(name -> !wanted.contains(name)).toList();
        if (added.isEmpty() && removed.isEmpty()) {
            return new Transition.Unchanged();
        }
        added.forEach(draft.governance().baseline::put);
        removed.forEach(draft.governance().baseline::delete);
        long wild = wanted.isEmpty()
                ? 0
                : catalog.usersTopics()
                        .filter(topic -> !wanted.contains(topic.name()))
                        .count();
        String summary = "Added %s to the baseline and removed %s. That leaves %s wild."
                .formatted(Formatting.count(added.size(), "name"), removed.size(), Formatting.count(wild, "topic"));
        return draft.showing(shown(was, removed), shown(wanted, added))
                .finish(AuditEntry.Action.CHANGE_BASELINE, "baseline", summary);
    }

    private static Shown shown(Set<String> all, List<String> own) {
        return new Shown(all.size(), own.stream().limit(MAX_SHOWN).toList());
    }
}
