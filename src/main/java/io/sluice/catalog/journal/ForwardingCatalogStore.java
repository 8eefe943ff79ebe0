package io.sluice.catalog.journal;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.command.Command;
import io.sluice.model.SluiceException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Leaves to another keeper whatever it does not override. */
public interface ForwardingCatalogStore extends CatalogStore {
    CatalogStore keeper();

    @Override
    default Catalog current() {
        return keeper().current();
    }

    @Override
    default <F extends Follower> F follow(Function<Catalog, F> begin) {
        return keeper().follow(begin);
    }

    @Override
    default void unfollow(Follower follower) {
        keeper().unfollow(follower);
    }

    @Override
    default CompletableFuture<Catalog> submit(Command command) {
        return keeper().submit(command);
    }

    @Override
    default void noteRefusal(Command command, SluiceException refusal) {
        keeper().noteRefusal(command, refusal);
    }
}
