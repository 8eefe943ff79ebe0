package io.sluice.node.internal;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.catalog.journal.ForwardingCatalogStore;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;

/** The catalog during one term as master. When the term ends, its followers are removed. */
final class TermCatalogStore implements ForwardingCatalogStore, AutoCloseable {
    private final CatalogStore delegate;
    private final List<Follower> followers = new CopyOnWriteArrayList<>();

    TermCatalogStore(CatalogStore delegate) {
        this.delegate = delegate;
    }

    @Override
    public CatalogStore delegate() {
        return delegate;
    }

    @Override
    public <F extends Follower> F follow(Function<Catalog, F> begin) {
        F follower = delegate.follow(begin);
        followers.add(follower);
        return follower;
    }

    @Override
    public void close() {
        followers.forEach(delegate::unfollow);
    }
}
