package io.sluice.ops.view;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.command.Transition;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of a dry run. A change that would be refused fails with the same error as the real call.
 *
 * @param action as the audit log would have it, as is {@code summary}; null if nothing would change
 * @param losses the text of each of the {@code effects}
 * @param bounds for the real call to carry; null if the change destroys nothing
 */
public record Preview(
        boolean changes,
        AuditEntry.@Nullable Action action,
        String summary,
        List<String> losses,
        List<Effect> effects,
        List<Difference> differences,
        @Nullable String bounds) {
    private static final String NO_CHANGE = "Nothing would change.";

    /** Throws a refusal. */
    public static Preview of(Transition transition) {
        if (transition instanceof Transition.Refused refused) {
            throw refused.toException();
        }
        if (transition instanceof Transition.Applied applied) {
            AuditEntry entry = applied.change().audit();
            return new Preview(
                    true,
                    entry.action(),
                    entry.summary(),
                    List.of(),
                    List.of(),
                    AuditView.of(entry).differences(),
                    null);
        }
        return new Preview(false, null, NO_CHANGE, List.of(), List.of(), List.of(), null);
    }

    /** Without an action, nothing would change. */
    public static Preview destructive(
            AuditEntry.@Nullable Action action, String summary, List<Effect> effects, String bounds) {
        List<Effect> sorted =
                effects.stream().sorted(Comparator.comparing(Effect::kind)).toList();
        List<String> losses = sorted.stream().map(Effect::text).toList();
        return new Preview(
                action != null, action, action == null ? NO_CHANGE : summary, losses, sorted, List.of(), bounds);
    }

    public Preview showing(List<Difference> shown) {
        return new Preview(changes, action, summary, losses, effects, shown, bounds);
    }
}
