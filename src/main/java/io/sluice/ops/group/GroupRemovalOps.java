package io.sluice.ops.group;

import io.sluice.broker.operate.Brokers;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.command.DeleteGroup;
import io.sluice.catalog.command.DeleteSubscription;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.ops.common.Action;
import io.sluice.ops.common.CatalogOps;
import io.sluice.ops.view.Effect;
import io.sluice.ops.view.LagView;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Deletes groups and subscriptions, with previews that count what goes with them. */
public record GroupRemovalOps(CatalogStore catalog, Brokers brokers, Context context) implements CatalogOps {
    public Action<Catalog> delete(DeleteGroup command) {
        return act(command)
                .losing(() -> losses(command.name(), null)
                        .compose(losses -> new DeadLetterOps(catalog, brokers, context)
                                .lostWith(command.name())
                                .map(letters -> Stream.concat(letters.stream(), losses.stream())
                                        .distinct()
                                        .toList())));
    }

    public Action<Catalog> unsubscribe(DeleteSubscription command) {
        return act(command).losing(() -> losses(command.group(), command.topic()));
    }

    private Future<List<Effect>> losses(String group, @Nullable String topic) {
        return new ConsumerOps(catalog, brokers).lag(group, topic).map(lag -> {
            long retries = lag.retries().stream()
                    .filter(each -> topic == null || topic.equals(each.topic()))
                    .mapToLong(each -> each.waiting() + each.due())
                    .sum();
            List<Effect> losses = new ArrayList<>(Effect.Kind.RETRIES_DESTROYED.ifAny(retries));
            lag.queues().stream()
                    .collect(Collectors.groupingBy(
                            LagView.Queue::topic, TreeMap::new, Collectors.summingLong(LagView.Queue::lag)))
                    .forEach((name, unread) -> losses.add(Effect.Kind.TOPIC_OFFSETS_LOST.of(unread, name)));
            lag.unreachable().forEach(each -> losses.add(Effect.Kind.NOT_COUNTED.about(each.broker())));
            return losses;
        });
    }
}
