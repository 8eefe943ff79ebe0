package io.sluice.node.internal;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.catalog.journal.ForwardingCatalogStore;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;

/** The catalog, for the parts of one term as master. When that ends they hear no more, and can be collected. */
final class TermKeeper implements ForwardingCatalogStore, AutoCloseable {
    private final CatalogStore keeper;
    private final List<Follower> followers = new CopyOnWriteArrayList<>();

    TermKeeper(CatalogStore keeper) {
        this.keeper = keeper;
    }

    @Override
    public CatalogStore keeper() {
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
