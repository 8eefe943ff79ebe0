package io.sluice.ops.topic;

import io.sluice.catalog.RequestContext;
import io.sluice.catalog.Topic;
import io.sluice.catalog.command.TakeTopicOff;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.cluster.RouteTable;
import io.sluice.model.ErrorCode;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Deletes topics the way RocketMQ's tools ask for it: broker by broker, and then at the name servers. */
public record RetireOps(CatalogStore catalog, RouteTable routes, Context context) {
    /** The topic leaves the broker once it has been read there. If that is its last broker, it is deleted at once. */
    public Future<?> takeOff(String topic, String broker, RequestContext requestContext) {
        return catalog.submit(new TakeTopicOff(topic, Set.of(broker), requestContext), context);
    }

    /**
     * Takes the topic off the brokers that could not be asked, being down. It fails if a running one still has it.
     *
     * @param cluster null is all
     */
    public Future<?> finish(String topic, @Nullable String cluster, RequestContext requestContext) {
        // The first command changes nothing, but brings this node's catalog up to what the brokers have just done.
        return catalog.submit(new TakeTopicOff(topic, Set.of(), requestContext), context)
                .compose(now -> {
                    Topic found = now.findTopic(topic);
                    Set<String> left = new TreeSet<>(
                            found == null ? Set.of() : found.intended().keySet());
                    left.removeIf(broker -> cluster != null
                            && !Objects.requireNonNull(now.findBroker(broker))
                                    .cluster()
                                    .equals(cluster));
                    List<String> running = left.stream()
                            .filter(broker -> routes.serving().findBroker(broker) != null)
                            .toList();
                    if (!running.isEmpty()) {
                        throw ErrorCode.IN_USE.exception(
                                "The topic '%s' is still on %s. Delete it there first, or run: sluice topic delete %s"
                                        .formatted(topic, String.join(", ", running), topic));
                    }
                    return catalog.submit(new TakeTopicOff(topic, left, requestContext), context);
                });
    }
}
