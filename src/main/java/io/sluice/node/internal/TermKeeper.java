package io.sluice.node.internal;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.journal.CatalogKeeper;
import io.sluice.catalog.journal.ForwardingKeeper;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;

/** The catalog, for the parts of one term as master. When that ends they hear no more, and can be collected. */
final class TermKeeper implements ForwardingKeeper, AutoCloseable {
    private final CatalogKeeper keeper;
    private final List<Follower> followers = new CopyOnWriteArrayList<>();

    TermKeeper(CatalogKeeper keeper) {
        this.keeper = keeper;
    }

    @Override
    public CatalogKeeper keeper() {
        return keeper;
    }

    @Override
    public <F extends Follower> F follow(Function<Catalog, F> begin) {
        F follower = keeper.follow(begin);
        followers.add(follower);
        return follower;
    }

    @Override
    public void close() {
        followers.forEach(keeper::unfollow);
    }
}
