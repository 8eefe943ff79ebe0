package io.sluice.admin.metrics;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.Change;
import io.sluice.catalog.Topic;
import io.sluice.catalog.command.Command;
import io.sluice.catalog.command.CreateOnFirstSend;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.catalog.journal.ForwardingCatalogStore;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** Counts the topics that come into a node's catalog, and the first sends through that node that create none. */
final class Creations {
    private final Map<Topic.Origin, LongAdder> created = new ConcurrentHashMap<>();
    private final Map<ErrorCode, LongAdder> refused = new ConcurrentHashMap<>();

    /** A series that appears with its first count shows no increase, so the likely ones are there from the start. */
    Creations() {
        List.of(Topic.Origin.AUTOMATIC, Topic.Origin.MANUAL).forEach(origin -> created.put(origin, new LongAdder()));
        List.of(ErrorCode.CREATION_DISABLED, ErrorCode.LIMIT_REACHED)
                .forEach(code -> refused.put(code, new LongAdder()));
    }

    Map<Topic.Origin, LongAdder> created() {
        return created;
    }

    Map<ErrorCode, LongAdder> refused() {
        return refused;
    }

    /** Returns the store through which the node is to submit its commands. */
    CatalogStore watch(CatalogStore catalog) {
        catalog.follow(Arrivals::new);
        return new Watched(catalog, refused);
    }

    private final class Arrivals implements CatalogStore.Follower {
        private Catalog before;

        Arrivals(Catalog now) {
            before = now;
        }

        @Override
        public void onChange(Catalog after, Change change) {
            for (Topic topic : change.topics()) {
                if (before.findTopic(topic.id()) == null && topic.origin() != Topic.Origin.SYSTEM) {
                    created.computeIfAbsent(topic.origin(), first -> new LongAdder())
                            .increment();
                }
            }
            before = after;
        }
    }

    private record Watched(CatalogStore delegate, Map<ErrorCode, LongAdder> refused) implements ForwardingCatalogStore {
        @Override
        public void noteRefusal(Command command, SluiceException refusal) {
            count(refusal);
            delegate.noteRefusal(command, refusal);
        }

        private void count(Throwable failure) {
            refused.computeIfAbsent(SluiceException.from(failure).code(), first -> new LongAdder())
                    .increment();
        }

        @Override
        public CompletableFuture<Catalog> submit(Command command) {
            if (!(command instanceof CreateOnFirstSend)) {
                return delegate.submit(command);
            }
            // Through Vert.x's futures, which do not wrap a refusal in a CompletionException.
            CompletableFuture<Catalog> counted = new CompletableFuture<>();
            Future.fromCompletionStage(delegate.submit(command))
                    .onFailure(this::count)
                    .onComplete(counted::complete, counted::completeExceptionally);
            return counted;
        }
    }
}
