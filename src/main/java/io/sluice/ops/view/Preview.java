package io.sluice.ops.view;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.command.Transition;
import java.util.List;

/**
 * The result of a dry run. A change that would be refused fails with the same error as the real call.
 *
 * @param summary as the audit log would have it
 * @param losses what would be destroyed, a sentence each
 */
public record Preview(boolean changes, String summary, List<String> losses, List<Difference> differences) {

    /** Throws a refusal. */
    public static Preview of(Transition transition) {
        if (transition instanceof Transition.Refused refused) {
            throw refused.toException();
        }
        if (transition instanceof Transition.Applied applied) {
            AuditEntry entry = applied.change().audit();
            return new Preview(
                    true, entry.summary(), List.of(), AuditView.of(entry).differences());
        }
        return new Preview(false, "Nothing would change.", List.of(), List.of());
    }

    public Preview losing(List<String> lost) {
        return new Preview(changes, summary, lost, differences);
    }
}
