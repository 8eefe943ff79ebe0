package io.sluice.catalog.journal;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.command.Transition;
import io.sluice.model.ErrorCode;
import io.sluice.model.Text;
import java.util.HashSet;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes one line for each change and each refusal. Clients repeat a refused send, some at full speed, so the same line
 * is written once in ten seconds, and at most a thousand different ones. Thread-safe.
 */
final class CommandLog {
    /** For the refusals that never reach the catalog's thread. */
    static final CommandLog UNSUBMITTED = new CommandLog();

    private static final Logger LOG = LoggerFactory.getLogger("io.sluice.catalog");
    private static final long PERIOD_MS = 10_000;
    private static final int MAX_REFUSALS_PER_PERIOD = 1000;

    private final Set<String> refusals = new HashSet<>();
    private long periodStartMs;

    void applied(AuditEntry entry) {
        LOG.info("{} {}{}", entry.summary(), describe(entry.context()), requestOf(entry.context()));
    }

    synchronized void refused(Transition.Refused refusal, RequestContext context) {
        if (refusal.code() == ErrorCode.STALE_VERSION && context.address().isEmpty()) {
            return; // nodes race one another as a matter of course, and the loser looks again
        }
        if (Math.abs(context.timeMs() - periodStartMs) >= PERIOD_MS) {
            periodStartMs = context.timeMs();
            refusals.clear();
        }
        String line = refusal.reason() + " " + describe(context);
        if (refusals.size() < MAX_REFUSALS_PER_PERIOD && refusals.add(line)) {
            LOG.warn("Refused: {}{}", line, requestOf(context));
        }
    }

    private static String describe(RequestContext context) {
        return "(by " + Text.quote(context.actor())
                + (context.address().isEmpty() ? "" : " from " + context.address())
                + (context.reason().isEmpty() ? "" : ", because " + Text.quote(context.reason()))
                + ")";
    }

    private static String requestOf(RequestContext context) {
        return context.requestId() == null ? "" : " (request " + context.requestId() + ")";
    }
}
