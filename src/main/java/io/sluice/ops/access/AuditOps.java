package io.sluice.ops.access;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.command.RecordAction;
import io.sluice.catalog.journal.AuditFiles;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.model.ErrorCode;
import io.sluice.ops.common.Paging;
import io.sluice.ops.view.AuditView;
import io.sluice.ops.view.Page;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Shows who changed what, from the catalog and then from this node's archive. */
public record AuditOps(Supplier<Catalog> catalog, AuditFiles archive, Context context) {
    /** So that a search which finds little still answers soon. Its page then has a cursor, and perhaps no items. */
    private static final int MAX_FILES_PER_PAGE = 10;

    /** A null field matches everything. {@code actor} may be any part of the actor or its address. */
    public record Filter(
            @Nullable String subject,
            @Nullable String actor,
            AuditEntry.@Nullable Action action,
            @Nullable Instant from,
            @Nullable Instant to) {

        boolean admits(AuditEntry entry) {
            RequestContext requestContext = entry.context();
            return (subject == null || subject.equals(entry.subject()))
                    && (actor == null || Paging.has(requestContext.actor() + " " + requestContext.address(), actor))
                    && (action == null || action == entry.action())
                    && (from == null || requestContext.timeMs() >= from.toEpochMilli())
                    && (to == null || requestContext.timeMs() < to.toEpochMilli());
        }
    }

    /** For what has been done on the brokers, so a catalog without a quorum is no reason to say that it failed. */
    public static Future<Void> record(RecordAction action, CatalogStore catalog, Context context) {
        return catalog.submit(action, context)
                .onFailure(failure ->
                        LoggerFactory.getLogger(AuditOps.class).warn("Not in the audit log: {}", action.summary()))
                .<Void>mapEmpty()
                .otherwiseEmpty();
    }

    /** Newest first. The paging's search is in the summaries and the reasons. */
    public Future<Page<AuditView>> search(Filter filter, Paging paging) {
        long before = paging.numberOr(Long.MAX_VALUE);
        return context.executeBlocking(() -> new Scan(filter, paging, before).run(), false);
    }

    private final class Scan {
        private final List<AuditEntry> found = new ArrayList<>();
        private final Filter filter;
        private final Paging paging;
        private long before;

        Scan(Filter filter, Paging paging, long before) {
            this.filter = filter;
            this.paging = paging;
            this.before = before;
        }

        Page<AuditView> run() {
            take(catalog.get().recentAudit());
            boolean cutShort;
            try {
                cutShort = !isFull() && before > 1 && takeArchived();
            } catch (IOException e) {
                throw ErrorCode.DAMAGED.exception("The audit archive cannot be read: " + e.getMessage(), e);
            }
            Page<AuditView> page =
                    Page.of(found.stream().map(AuditView::of), paging.limit(), last -> Long.toString(last.index()));
            return cutShort ? new Page<>(page.items(), Long.toString(before)) : page;
        }

        /** Returns whether it stopped with room in the page and files unread. */
        private boolean takeArchived() throws IOException {
            List<AuditFiles.Part> parts = archive.list();
            int filesRead = 0;
            for (int i = parts.size() - 1; i >= 0 && !isFull(); i--) {
                long firstIndex = i == 0 ? 1 : parts.get(i - 1).lastIndex() + 1;
                if (filter.from() != null
                        && parts.get(i).lastTimeMs() < filter.from().toEpochMilli()) {
                    break;
                }
                if (firstIndex < before) {
                    if (filesRead++ == MAX_FILES_PER_PAGE) {
                        return true;
                    }
                    take(archive.read(parts.get(i)));
                }
            }
            return false;
        }

        private void take(List<AuditEntry> oldestFirst) {
            for (int i = oldestFirst.size() - 1; i >= 0 && !isFull(); i--) {
                AuditEntry entry = oldestFirst.get(i);
                if (entry.index() < before) {
                    before = entry.index();
                    if (filter.admits(entry)
                            && (paging.matches(entry.summary())
                                    || paging.matches(entry.context().reason()))) {
                        found.add(entry);
                    }
                }
            }
        }

        /** One more than the page shows that there is a next. */
        private boolean isFull() {
            return found.size() > paging.limit();
        }
    }
}
