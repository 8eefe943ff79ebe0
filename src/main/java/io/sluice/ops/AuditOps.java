package io.sluice.ops;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Catalog;
import io.sluice.ops.view.AuditView;
import io.sluice.ops.view.Page;
import java.util.Comparator;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Shows who changed what. */
public final class AuditOps {
    private final Supplier<Catalog> catalog;

    AuditOps(Supplier<Catalog> catalog) {
        this.catalog = catalog;
    }

    /** Those that the catalog still holds, newest first. */
    public Page<AuditView> recent(Paging paging) {
        long before = paging.numberOr(Long.MAX_VALUE);
        Stream<AuditView> rest = catalog.get().recentAudit().stream()
                .filter(entry -> entry.index() < before)
                .sorted(Comparator.comparingLong(AuditEntry::index).reversed())
                .map(AuditView::of);
        return Page.of(rest, paging.limit(), entry -> Long.toString(entry.index()));
    }
}
