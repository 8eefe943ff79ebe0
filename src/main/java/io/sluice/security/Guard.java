package io.sluice.security;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.access.Sponsor;
import io.sluice.catalog.journal.CatalogKeeper;
import io.sluice.thread.Steady;
import java.net.InetSocketAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A node's access control. Thread-safe. */
public final class Guard {
    private final boolean enforced;
    private final CatalogKeeper catalog;
    private final Denials denials;
    private final GuessLimit guesses = new GuessLimit(Steady::nowMs);
    private final Quotas quotas = new Quotas(System::nanoTime);

    public Guard(boolean enforced, CatalogKeeper catalog) {
        this.enforced = enforced;
        this.catalog = catalog;
        this.denials = new Denials(catalog);
    }

    public boolean isEnforced() {
        return enforced;
    }

    /** For a connection, or an HTTP request. */
    public Visitor visitorFrom(InetSocketAddress peer) {
        return new Visitor(this, peer);
    }

    /** Whether what that sponsor set up may go on. */
    public boolean stillAllows(@Nullable Sponsor sponsor, List<Need> needs) {
        return !enforced || Policy.stillAllows(catalog(), sponsor, needs);
    }

    Catalog catalog() {
        return catalog.current();
    }

    Denials denials() {
        return denials;
    }

    GuessLimit guesses() {
        return guesses;
    }

    Quotas quotas() {
        return quotas;
    }
}
