package io.sluice.ops;

import io.sluice.broker.operate.BrokerAccess;
import io.sluice.broker.operate.QueueSlice;
import io.sluice.cluster.RouteTable;
import io.sluice.model.TopicRoute;
import io.sluice.ops.view.MessagePage;
import io.sluice.ops.view.MessageView;
import io.sluice.ops.view.MessageView.Encoding;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.List;
import java.util.function.Function;

/** Looks at stored messages, without a group and without moving any group's offsets. */
public final class ReadOps {
    private final RouteTable routes;
    private final Function<String, BrokerAccess> brokers;
    private final Context context;

    ReadOps(RouteTable routes, Function<String, BrokerAccess> brokers, Context context) {
        this.routes = routes;
        this.brokers = brokers;
        this.context = context;
    }

    /** An offset that is no longer retained reads from the oldest one that is. */
    public Future<MessagePage> read(String topic, QueueName queue, long offset, int limit, Encoding encoding) {
        TopicRoute route = routes.route(topic);
        String broker = queue.brokerIn(route).broker();
        return brokers.apply(broker)
                .read(route.id(), queue.queue(), offset, limit)
                .compose(slice ->
                        context.executeBlocking(() -> page(topic, broker, queue.queue(), slice, encoding), false));
    }

    private static MessagePage page(String topic, String broker, int queue, QueueSlice slice, Encoding encoding) {
        List<MessageView> items = slice.messages().stream()
                .map(message -> MessageView.of(topic, broker, queue, message, encoding))
                .toList();
        return new MessagePage(
                items, slice.nextOffset(), slice.range().min(), slice.range().max());
    }
}
