package io.sluice.cluster;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.command.Command;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.catalog.journal.ForwardingCatalogStore;
import io.vertx.core.Future;
import java.util.concurrent.CompletableFuture;

/** A catalog store whose commands complete only once the routes show them, so a caller can use what it created. */
public record SettlingCatalogStore(CatalogStore delegate, Serving serving) implements ForwardingCatalogStore {

    @Override
    public CompletableFuture<Catalog> submit(Command command) {
        CompletableFuture<Catalog> result = new CompletableFuture<>();
        // Through Vert.x's futures, which do not wrap a refusal in a CompletionException.
        Future.fromCompletionStage(delegate.submit(command))
                .compose(after ->
                        Future.fromCompletionStage(serving.whenSettled()).map(after))
                .onComplete(result::complete, result::completeExceptionally);
        return result;
    }
}
