package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.access.Token;
import io.sluice.catalog.access.User;
import io.sluice.model.ErrorCode;
import io.sluice.model.Text;
import java.util.List;

/** Ends one of a user's API tokens. */
public record RevokeToken(String user, String id, RequestContext context) implements Command {
    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        User was = PutUser.find(catalog, user, null);
        List<Token> others = was.tokens().stream()
                .filter(token -> !id.equals(Long.toString(token.id())))
                .toList();
        if (others.size() == was.tokens().size()) {
            throw ErrorCode.NO_SUCH_RECORD.exception("'%s' has no token %s.".formatted(user, Text.quote(id)));
        }
        User next = was.withTokens(draft.version(), others);
        draft.governance().users.put(next);
        return draft.showing(was.withoutSecrets(), next.withoutSecrets())
                .finish(AuditEntry.Action.REVOKE_TOKEN, user, "Revoked token %s of '%s'.".formatted(id, user));
    }
}
