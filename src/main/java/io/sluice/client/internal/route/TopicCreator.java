package io.sluice.client.internal.route;

import io.sluice.client.internal.net.Link;
import io.sluice.client.internal.net.Network;
import io.sluice.model.Address;
import io.sluice.model.BrokerRoute;
import io.sluice.model.ErrorCode;
import io.sluice.model.MessageType;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.model.TopicRoute;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.CreateTopicRequest;
import io.sluice.wire.call.RouteAnswer;
import io.vertx.core.Future;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Asks one of the template's brokers to create a topic. Asking twice is harmless, so it may try several. */
public final class TopicCreator {
    private final Network network;
    private final Routes routes;
    private final String clientId;

    /** One broker gets all of a client's requests, so that it can tell when a burst of them will pass the limit. */
    private final int preferred = ThreadLocalRandom.current().nextInt(Integer.MAX_VALUE);

    public TopicCreator(Network network, Routes routes, String clientId) {
        this.network = network;
        this.routes = routes;
        this.clientId = clientId;
    }

    /** Creates the topic because the application asked for it. */
    public Future<TopicRoute> create(String topic, int queues) {
        return request(new CreateTopicRequest(topic, queues, false, clientId));
    }

    /** Creates the topic because a send needs it. With 0 queues, the template decides. */
    public Future<TopicRoute> createForSend(String topic, int queues, @Nullable MessageType messageType) {
        return request(new CreateTopicRequest(topic, queues, true, clientId, messageType));
    }

    private Future<TopicRoute> request(CreateTopicRequest request) {
        return routes.of(Names.TEMPLATE)
                .get()
                .recover(failure -> Future.failedFuture(isMissing(failure) ? noBroker(request) : failure))
                .compose(template -> askBrokers(template, request).onFailure(this::doubtTemplate))
                .andThen(answer -> {
                    if (answer.succeeded()) {
                        routes.of(answer.result().topic()).put(answer.result());
                    }
                });
    }

    private Future<TopicRoute> askBrokers(TopicRoute template, CreateTopicRequest request) {
        List<Address> masters = template.brokers().stream()
                .map(BrokerRoute::master)
                .filter(Objects::nonNull)
                .toList();
        if (masters.isEmpty()) {
            return Future.failedFuture(noBroker(request));
        }
        int first = preferred % masters.size();
        return Failover.ask(
                masters,
                first,
                master -> network.shared(master, Link.Listener.NONE)
                        .compose(link -> link.call(Call.CREATE_TOPIC, request, RouteAnswer::read))
                        .map(RouteAnswer::route));
    }

    private void doubtTemplate(Throwable failure) {
        if (Failover.isTemporary(failure)) {
            routes.of(Names.TEMPLATE).refresh();
        }
    }

    private static boolean isMissing(Throwable failure) {
        return SluiceException.from(failure).code() == ErrorCode.NO_SUCH_TOPIC;
    }

    private static SluiceException noBroker(CreateTopicRequest request) {
        return ErrorCode.UNAVAILABLE.exception(
                "The name server knows no live broker that could create " + request.topic() + ".");
    }
}
