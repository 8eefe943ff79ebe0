package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.access.Secret;
import io.sluice.catalog.access.SendToken;
import io.sluice.model.BadSetting;
import io.sluice.model.ErrorCode;
import org.jspecify.annotations.Nullable;

/**
 * Gives a topic a new send token.
 *
 * @param token null takes it away
 * @param graceMs for which the one before still works
 * @param onlyIfAbsent true refuses to replace one
 */
public record PutSendToken(
        String topic,
        @Nullable Secret token,
        long graceMs,
        @Nullable Boolean onlyIfAbsent,
        RequestContext context) implements Command {
    static final long MAX_GRACE_MS = 30 * 86_400_000L;

    public PutSendToken {
        BadSetting.checkRange("graceMs", graceMs, 0, MAX_GRACE_MS);
    }

    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        Existing.topic(catalog, topic);
        SendToken was = catalog.access().sendTokens().get(topic);
        if (was != null && Boolean.TRUE.equals(onlyIfAbsent)) {
            throw ErrorCode.ALREADY_EXISTS.exception(
                    "The topic '" + topic + "' has a send token already. Replace that one.");
        }
        if (token != null) {
            SendToken former = graceMs == 0 ? null : was;
            draft.governance()
                    .sendTokens
                    .put(new SendToken(
                            topic,
                            token,
                            context.sponsor(),
                            former == null ? null : former.current(),
                            former == null ? null : former.sponsor(),
                            context.timeMs() + graceMs));
            return draft.finish(
                    AuditEntry.Action.ISSUE_TOKEN, topic, "Gave the topic '" + topic + "' a new send token.");
        }
        if (was == null) {
            throw ErrorCode.NO_SUCH_RECORD.exception("The topic '" + topic + "' has no send token.");
        }
        draft.governance().sendTokens.delete(topic);
        return draft.finish(AuditEntry.Action.REVOKE_TOKEN, topic, "Revoked the send token of '" + topic + "'.");
    }
}
