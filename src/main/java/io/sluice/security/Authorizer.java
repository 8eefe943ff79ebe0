package io.sluice.security;

import io.sluice.wire.frame.Frame;
import org.jspecify.annotations.Nullable;

/** Authenticates one protocol's requests, and checks the permissions that each needs. */
public interface Authorizer {
    /** Throws to refuse the request. Returns the response if it has dealt with it, and null to let it pass. */
    @Nullable
    Frame inspect(Frame request, SecurityContext security);
}
