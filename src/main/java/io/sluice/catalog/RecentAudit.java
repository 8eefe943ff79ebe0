package io.sluice.catalog;

import java.util.List;
import org.pcollections.AmortizedPQueue;
import org.pcollections.PQueue;

/** The audit entries that the catalog holds, oldest first, and the size of their text. */
record RecentAudit(PQueue<AuditEntry> entries, long textLength) {
    static RecentAudit of(List<AuditEntry> entries) {
        return new RecentAudit(
                AmortizedPQueue.<AuditEntry>empty().plusAll(entries),
                entries.stream().mapToLong(AuditEntry::textLength).sum());
    }

    RecentAudit plus(AuditEntry newest) {
        PQueue<AuditEntry> kept = entries;
        long keptLength = textLength;
        while (kept.size() >= Catalog.RECENT_AUDIT_ENTRIES || keptLength > Catalog.RECENT_AUDIT_CHARS) {
            keptLength -= kept.element().textLength();
            kept = kept.minus();
        }
        return new RecentAudit(kept.plus(newest), keptLength + newest.textLength());
    }
}
