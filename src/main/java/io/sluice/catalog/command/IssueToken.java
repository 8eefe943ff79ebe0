package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.access.Secret;
import io.sluice.catalog.access.Token;
import io.sluice.catalog.access.User;
import io.sluice.model.BadSetting;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Gives a user one more API token, and forgets those that have expired. */
public record IssueToken(String user, String label, Secret hash, long validForMs, RequestContext context)
        implements Command {
    static final int MAX_PER_USER = 100;
    static final int MAX_LABEL_LENGTH = 128;
    static final long MAX_VALID_MS = 3660 * 86_400_000L;

    public IssueToken {
        BadSetting.checkLength("label", label, MAX_LABEL_LENGTH);
        BadSetting.checkRange("validForMs", validForMs, 1, MAX_VALID_MS);
    }

    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        User was = PutUser.find(catalog, user, null);
        List<Token> tokens = new ArrayList<>(was.tokens());
        tokens.removeIf(token -> token.expiresAtMs() <= context.timeMs());
        Records.checkRoom("tokens of that user", tokens.size(), MAX_PER_USER);
        tokens.add(new Token(draft.version(), label, hash, context.timeMs() + validForMs));
        User next = was.withTokens(draft.version(), List.copyOf(tokens));
        draft.governance().users.put(next);
        String summary = "Issued token %s to '%s', valid until %s."
                .formatted(draft.version(), user, Instant.ofEpochMilli(context.timeMs() + validForMs));
        return draft.showing(was.withoutSecrets(), next.withoutSecrets())
                .finish(AuditEntry.Action.ISSUE_TOKEN, user, summary);
    }
}
