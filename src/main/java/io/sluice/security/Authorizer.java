package io.sluice.security;

import io.sluice.wire.frame.Frame;
import org.jspecify.annotations.Nullable;

/** One protocol's way of saying who is calling, and what each of its requests needs. */
public interface Authorizer {
    /** Throws to refuse the request. Returns the response if it has dealt with it, and null to let it pass. */
    @Nullable
    Frame inspect(Frame request, SecurityContext security);
}
