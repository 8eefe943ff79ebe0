package io.sluice.catalog.journal;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.command.Command;
import io.sluice.model.SluiceException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Passes each call that it does not override to another {@link CatalogStore}. */
public interface ForwardingCatalogStore extends CatalogStore {
    CatalogStore delegate();

    @Override
    default Catalog current() {
        return delegate().current();
    }

    @Override
    default <F extends Follower> F follow(Function<Catalog, F> begin) {
        return delegate().follow(begin);
    }

    @Override
    default void unfollow(Follower follower) {
        delegate().unfollow(follower);
    }

    @Override
    default CompletableFuture<Catalog> submit(Command command) {
        return delegate().submit(command);
    }

    @Override
    default void noteRefusal(Command command, SluiceException refusal) {
        delegate().noteRefusal(command, refusal);
    }
}
