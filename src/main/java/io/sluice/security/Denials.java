package io.sluice.security;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.command.RecordAction;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.model.Address;
import io.sluice.thread.MonotonicClock;
import io.vertx.core.Future;
import java.net.InetSocketAddress;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Puts denials in the log and the audit log. Anyone can cause them, so a node records each only once a minute, and
 * only so many in all. Thread-safe.
 */
final class Denials {
    static final int MAX_PER_MINUTE = 60;

    /** So that callers without credentials cannot push real changes out of the audit log. The log still has theirs. */
    private static final int MAX_AUDITED_ANONYMOUS = 2;

    private static final Logger LOG = LoggerFactory.getLogger(Denials.class);
    private static final long MINUTE_MS = 60_000;

    private final CatalogStore catalog;
    private final Set<String> recorded = new HashSet<>();
    private long sinceMs = MonotonicClock.nowMs();
    private long unrecorded;
    private int anonymous;

    Denials(CatalogStore catalog) {
        this.catalog = catalog;
    }

    synchronized void record(@Nullable String user, InetSocketAddress from, String subject, String sentence) {
        if (MonotonicClock.nowMs() - sinceMs >= MINUTE_MS) {
            sinceMs = MonotonicClock.nowMs();
            recorded.clear();
            anonymous = 0;
        }
        String host = from.getAddress().getHostAddress();
        if (recorded.size() >= MAX_PER_MINUTE || !recorded.add(host + " " + sentence)) {
            unrecorded++;
            return;
        }
        String summary =
                unrecorded == 0 ? sentence : sentence + " Denials left out before this one: " + unrecorded + ".";
        LOG.warn("Denied a request from {}. {}", host, summary);
        if (user == null && ++anonymous > MAX_AUDITED_ANONYMOUS) {
            unrecorded++;
            return;
        }
        unrecorded = 0;
        RequestContext cause =
                RequestContext.now(user == null ? "nobody" : user, new Address(host, from.getPort()).toString());
        Future.fromCompletionStage(catalog.submit(new RecordAction(AuditEntry.Action.DENY, subject, summary, cause)))
                .onFailure(failure -> LOG.debug("A denial is missing from the audit log", failure));
    }
}
