package io.sluice.protocol.remoting;

import io.sluice.protocol.remoting.codec.RequestCode;
import io.sluice.protocol.remoting.codec.Signatures;
import io.sluice.security.Authorizer;
import io.sluice.security.RequiredPermission;
import io.sluice.security.SecurityContext;
import io.sluice.wire.frame.Frame;
import org.jspecify.annotations.Nullable;

/** Checks the signature of each of RocketMQ's requests, and the rights that its {@link RequestCode} names. */
public final class RemotingAuthorizer implements Authorizer {
    @Override
    public @Nullable Frame inspect(Frame request, SecurityContext security) {
        if (security.isGuarded()) {
            Signatures.identify(request, security);
            security.check(RequiredPermission.Rank.KNOWN);
            security.check(RequestCode.of(request).needsOf(request, security.catalog()));
        }
        return null;
    }
}
