package io.sluice.client.internal.transaction;

import io.sluice.client.internal.produce.MessageIds;
import io.sluice.client.internal.produce.RouteRefusals;
import io.sluice.client.internal.produce.WritableQueues;
import io.sluice.client.internal.produce.WritableQueues.Place;
import io.sluice.client.internal.route.Routes;
import io.sluice.client.internal.route.TopicCreator;
import io.sluice.model.ErrorCode;
import io.sluice.model.Message;
import io.sluice.model.SluiceException;
import io.sluice.model.TopicRoute;
import io.vertx.core.Future;
import java.security.SecureRandom;
import java.util.concurrent.ThreadLocalRandom;

/** Gives a transaction's message an id, and the queue that a plain send would choose. For the loop. */
public final class TransactionRouter {
    private final Routes routes;
    private final TopicCreator creator;
    private final SecureRandom random = new SecureRandom();
    private final MessageIds ids = new MessageIds(random);

    public TransactionRouter(Routes routes, TopicCreator creator) {
        this.routes = routes;
        this.creator = creator;
    }

    long newTransactionId() {
        return random.nextLong(1, Long.MAX_VALUE);
    }

    String newMessageId() {
        return ids.next();
    }

    Future<Place> place(Message message, int queuesOnCreation, boolean afterFailure) {
        String topic = message.topic();
        return (afterFailure ? routes.of(topic).refresh() : routes.of(topic).get())
                .recover(failure -> SluiceException.from(failure).code() == ErrorCode.NO_SUCH_TOPIC
                        ? creator.createForSend(topic, queuesOnCreation, null)
                        : Future.failedFuture(failure))
                .map(route -> choose(route, message));
    }

    private static Place choose(TopicRoute route, Message message) {
        WritableQueues queues = WritableQueues.of(route);
        if (queues.count() == 0 || message.queue() >= queues.count()) {
            throw RouteRefusals.noQueueFor(message, route, queues.count());
        }
        if (message.queue() != Message.ANY_QUEUE) {
            return queues.at(message.queue());
        }
        String key = WritableQueues.keyOf(message);
        if (key != null) {
            return queues.forKey(key);
        }
        WritableQueues online = queues.preferOnline();
        return online.at(ThreadLocalRandom.current().nextInt(online.count()));
    }
}
