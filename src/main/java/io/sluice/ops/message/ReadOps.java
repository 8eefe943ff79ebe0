package io.sluice.ops.message;

import io.sluice.broker.find.Lookup;
import io.sluice.broker.operate.BrokerCall;
import io.sluice.broker.operate.Brokers;
import io.sluice.broker.operate.QueueSlice;
import io.sluice.cluster.LiveBroker;
import io.sluice.cluster.RouteTable;
import io.sluice.model.BrokerRoute;
import io.sluice.model.TopicRoute;
import io.sluice.ops.common.Answers;
import io.sluice.ops.common.Paging;
import io.sluice.ops.common.QueueName;
import io.sluice.ops.view.FoundMessages;
import io.sluice.ops.view.MessagePage;
import io.sluice.ops.view.MessageView;
import io.sluice.ops.view.MessageView.Encoding;
import io.sluice.wire.OffsetId;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Looks at stored messages, without a group and without moving any group's offsets. */
public record ReadOps(RouteTable routes, Brokers brokers, Context context) {

    /** An offset that is no longer retained reads from the oldest one that is. */
    public Future<MessagePage> read(String topic, QueueName queue, long offset, int limit, Encoding encoding) {
        return routeTo(topic, queue).compose(route -> {
            String broker = queue.brokerIn(route).broker();
            return brokers.call(
                            broker, BrokerCall.READ, new BrokerCall.ReadQueue(route.id(), queue.queue(), offset, limit))
                    .compose(slice ->
                            context.executeBlocking(() -> page(topic, broker, queue.queue(), slice, encoding), false));
        });
    }

    /** The offset of the queue's first message that was stored at that time or later, or else its end. */
    public Future<Long> offsetAt(String topic, QueueName queue, long timeMs) {
        return routeTo(topic, queue)
                .compose(route -> brokers.call(
                        queue.brokerIn(route).broker(),
                        BrokerCall.OFFSET_AT,
                        new BrokerCall.OffsetAt(route.id(), queue.queue(), timeMs)));
    }

    /** From all the topic's queues: by time the oldest come first, and by key or id the newest. */
    public Future<FoundMessages> search(String topic, Search search, Paging paging, Encoding encoding) {
        return routes.openedRoute(topic, context).compose(route -> search(route, search, paging, encoding));
    }

    /** The tail is yet to be started. */
    public Future<TopicTail> tail(TopicTail.Request request) {
        return routes.openedRoute(request.topic(), context)
                .compose(opened -> new TopicTail(request, routes, brokers, context).pin());
    }

    static List<String> brokersOf(TopicRoute route) {
        return route.brokers().stream().map(BrokerRoute::broker).toList();
    }

    private Future<TopicRoute> routeTo(String topic, QueueName queue) {
        return routes.openedRoute(topic, route -> queue.brokerIn(route).master() != null, context);
    }

    private Future<FoundMessages> search(TopicRoute route, Search search, Paging paging, Encoding encoding) {
        LogCursor logCursor = paging.cursor() == null ? LogCursor.since(0) : LogCursor.parse(paging.cursor());
        Map<String, Lookup> lookups = byOffsetId(route, search);
        if (lookups.isEmpty()) {
            for (String broker : brokersOf(route)) {
                long position =
                        logCursor.positions().getOrDefault(broker, search.by().start());
                lookups.put(broker, search.on(route.id(), position, paging.limit(), 0));
            }
        }
        return Answers.gather(
                        lookups.keySet(),
                        broker -> brokers.call(broker, BrokerCall.FIND, Objects.requireNonNull(lookups.get(broker))))
                .compose(answers -> context.executeBlocking(
                        () -> {
                            Merge merge = new Merge(answers.given(), search.by() == Lookup.By.TIME);
                            List<MessageView> items = merge.take(paging.limit()).stream()
                                    .map(item -> MessageView.of(
                                            route.topic(),
                                            item.broker(),
                                            item.found().queue(),
                                            item.found().message(),
                                            encoding))
                                    .toList();
                            return new FoundMessages(
                                    items, merge.advance(logCursor) ? logCursor.toString() : null, answers.errors());
                        },
                        false));
    }

    /** Empty unless the search is for an offset id that names one of the topic's live brokers. */
    private Map<String, Lookup> byOffsetId(TopicRoute route, Search search) {
        OffsetId id = search.by() == Lookup.By.ID ? OffsetId.parse(search.text()) : null;
        Search exact = new Search(Lookup.By.POSITION, "", search.tags(), search.fromMs(), search.toMs());
        Map<String, Lookup> lookups = new TreeMap<>();
        for (LiveBroker live : routes.liveBrokers()) {
            if (id != null
                    && brokersOf(route).contains(live.name())
                    && routes.addressesOf(live).anyMatch(id::isAt)) {
                lookups.put(live.name(), exact.on(route.id(), id.position(), 1, 0));
            }
        }
        return lookups;
    }

    private static MessagePage page(String topic, String broker, int queue, QueueSlice slice, Encoding encoding) {
        List<MessageView> items = slice.messages().stream()
                .map(message -> MessageView.of(topic, broker, queue, message, encoding))
                .toList();
        return new MessagePage(
                items, slice.nextOffset(), slice.range().min(), slice.range().max());
    }
}
