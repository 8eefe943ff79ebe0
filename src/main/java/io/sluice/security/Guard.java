package io.sluice.security;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.access.Sponsor;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.thread.MonotonicClock;
import java.net.InetSocketAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A node's access control: the state that all security contexts share. Thread-safe. */
public final class Guard {
    private final boolean enforced;
    private final CatalogStore catalog;
    private final Denials denials;
    private final LoginThrottle throttle = new LoginThrottle(MonotonicClock::nowMs);
    private final Quotas quotas = new Quotas(System::nanoTime);

    public Guard(boolean enforced, CatalogStore catalog) {
        this.enforced = enforced;
        this.catalog = catalog;
        this.denials = new Denials(catalog);
    }

    public boolean isEnforced() {
        return enforced;
    }

    /** For a connection, or an HTTP request. */
    public SecurityContext newContext(InetSocketAddress peer) {
        return new SecurityContext(this, peer);
    }

    /** Whether the user who set up a token or a webhook still has these permissions. */
    public boolean stillAllows(@Nullable Sponsor sponsor, List<RequiredPermission> permissions) {
        return !enforced || Policy.stillAllows(catalog(), sponsor, permissions);
    }

    Catalog catalog() {
        return catalog.current();
    }

    Denials denials() {
        return denials;
    }

    LoginThrottle throttle() {
        return throttle;
    }

    Quotas quotas() {
        return quotas;
    }
}
