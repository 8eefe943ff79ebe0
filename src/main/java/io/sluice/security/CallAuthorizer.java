package io.sluice.security;

import io.netty.buffer.ByteBufAllocator;
import io.sluice.catalog.access.Secret;
import io.sluice.wire.Body;
import io.sluice.wire.call.Authenticate;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.Challenge;
import io.sluice.wire.crypto.Hmac;
import io.sluice.wire.frame.Frame;
import org.jspecify.annotations.Nullable;

/** The authorizer of the Sluice protocol. A connection answers one challenge, and is that user from then on. */
final class CallAuthorizer implements Authorizer {
    private final ByteBufAllocator allocator;
    private @Nullable Challenge challenge;

    CallAuthorizer(ByteBufAllocator allocator) {
        this.allocator = allocator;
    }

    /** A client may bring keys before they are asked for, so that access control can be turned on under it. */
    @Override
    public @Nullable Frame inspect(Frame request, SecurityContext security) {
        Call call = Call.of(request);
        if (call == Call.CHALLENGE) {
            challenge = new Challenge(Secret.random().text());
            return Call.success(request, challenge, allocator);
        }
        if (call == Call.AUTHENTICATE) {
            if (security.isGuarded()) {
                authenticate(Call.read(request, Authenticate.class), security);
            }
            return Call.success(request, Body.EMPTY, allocator);
        }
        if (security.isGuarded()) {
            security.check(RequiredPermission.Rank.KNOWN);
        }
        return null;
    }

    private void authenticate(Authenticate answer, SecurityContext security) {
        Challenge asked = challenge;
        challenge = null;
        security.identifyByKey(
                answer.accessKey(),
                key -> asked != null && Hmac.areEqual(asked.proofWith(key), answer.proof()),
                "The secret key for " + Authenticator.quoteClaimed(answer.accessKey()));
    }
}
