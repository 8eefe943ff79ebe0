package io.sluice.ops.view;

import io.sluice.catalog.AuditEntry;
import java.util.List;

/**
 * The result of a dry run. A change that would be refused fails with the same error as the real call.
 *
 * @param summary as the audit log would have it
 * @param losses what would be destroyed, a sentence each
 */
public record Preview(boolean changes, String summary, List<String> losses, List<Difference> differences) {
    public static final Preview UNCHANGED = new Preview(false, "Nothing would change.", List.of(), List.of());

    public static Preview of(AuditEntry entry) {
        return new Preview(true, entry.summary(), List.of(), AuditView.of(entry).differences());
    }

    public Preview losing(List<String> lost) {
        return new Preview(changes, summary, lost, differences);
    }
}
