package io.sluice.ops.view;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.CatalogJson;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.access.Secret;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One change to the catalog.
 *
 * @param address null if the node itself made the change
 * @param before the subject's record as the catalog stores it, or null if there was none; likewise {@code after}
 */
public record AuditView(
        long index,
        Instant at,
        String actor,
        @Nullable String address,
        @Nullable String requestId,
        AuditEntry.Action action,
        String subject,
        String summary,
        @Nullable String reason,
        @Nullable JsonNode before,
        @Nullable JsonNode after,
        List<Difference> differences) {

    private static final String PROXY_URL = "proxyUrl";

    public static AuditView of(AuditEntry entry) {
        RequestContext requestContext = entry.context();
        JsonNode before = CatalogJson.tree(entry.before());
        JsonNode after = CatalogJson.tree(entry.after());
        return new AuditView(
                entry.index(),
                Instant.ofEpochMilli(requestContext.timeMs()),
                requestContext.actor(),
                requestContext.address().isEmpty() ? null : requestContext.address(),
                requestContext.requestId(),
                entry.action(),
                entry.subject(),
                entry.summary(),
                requestContext.reason().isEmpty() ? null : requestContext.reason(),
                before.isMissingNode() ? null : before,
                after.isMissingNode() ? null : after,
                Difference.between(before, after));
    }

    /** For a caller who is no admin. The summary still says whether the URL changed. */
    public AuditView withoutProxyUrls() {
        JsonNode was = withoutProxyUrl(before);
        JsonNode now = withoutProxyUrl(after);
        List<Difference> shown = differences.stream()
                .filter(each -> !each.field().equals("settings." + PROXY_URL))
                .toList();
        return new AuditView(index, at, actor, address, requestId, action, subject, summary, reason, was, now, shown);
    }

    private static @Nullable JsonNode withoutProxyUrl(@Nullable JsonNode record) {
        if (record == null || !record.path("settings").has(PROXY_URL)) {
            return record;
        }
        JsonNode copy = record.deepCopy();
        copy.withObjectProperty("settings").put(PROXY_URL, Secret.HIDDEN.text());
        return copy;
    }
}
