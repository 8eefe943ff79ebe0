package io.sluice.protocol.remoting.admin;

import io.sluice.catalog.Broker;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.model.ErrorCode;
import io.sluice.ops.Operations;
import io.sluice.protocol.remoting.AdminRequests;
import io.sluice.protocol.remoting.codec.Header;
import io.sluice.protocol.remoting.codec.RequestCode;
import io.sluice.protocol.remoting.codec.Responses;
import io.sluice.wire.frame.Connection;
import io.sluice.wire.frame.Fields;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;
import java.util.function.Supplier;

/** The admin requests to a name server. Tools repeat each for every name server, so none minds being repeated. */
public record NamesrvRequests(Connection connection, Supplier<Operations> ops) implements AdminRequests {
    private static final String ORDER_NAMESPACE = "ORDER_TOPIC_CONFIG";

    @Override
    public Future<Frame> handle(Frame request) {
        return connection.holdUntil(
                switch (RequestCode.of(request)) {
                    case DELETE_TOPIC_IN_NAMESRV -> deleteTopic(request);
                    case WIPE_WRITE_PERM -> setMode(request, Broker.Mode.READ_ONLY, "wipeTopicCount");
                    case ADD_WRITE_PERM -> setMode(request, Broker.Mode.READ_WRITE, "addTopicCount");
                    case GET_NAMESRV_CONFIG ->
                        new ConfigHandler(connection, ops.get().config()).get(request, null);
                    case SET_NAMESRV_CONFIG ->
                        new ConfigHandler(connection, ops.get().config()).set(request);
                    case PUT_KEY, GET_KEY, DELETE_KEY -> Future.succeededFuture(key(request));
                    default -> throw Responses.unsupported(request, "name server");
                });
    }

    private Future<Frame> deleteTopic(Frame request) {
        Header header = new Header(request.fields());
        String cluster = header.text("clusterName", "");
        return ops.get()
                .retiring()
                .finish(header.text("topic"), cluster.isEmpty() ? null : cluster, Tool.causedBy(connection))
                .map(Responses.success(request));
    }

    /** These requests are about writing, so they must not open a disabled broker to readers. */
    private Future<Frame> setMode(Frame request, Broker.Mode mode, String countField) {
        String name = new Header(request.fields()).text("brokerName");
        CatalogStore catalog = ops.get().groups().catalog();
        Broker broker = catalog.current().findBroker(name);
        if (broker != null && broker.mode() == Broker.Mode.DISABLED) {
            throw ErrorCode.INVALID_REQUEST.exception(
                    "The broker %s is disabled. Change that with 'sluice broker'.".formatted(name));
        }
        Frame head = request.head();
        return ops.get()
                .brokers()
                .setMode(name, mode, Tool.causedBy(connection))
                .map(topics -> Responses.success(head, new Fields().put(countField, topics)));
    }

    /**
     * Tools keep a key for each ordered topic, which RocketMQ's name server uses only under {@code orderMessageEnable}.
     * Sluice's routes always list every queue in order, so it keeps none.
     */
    private static Frame key(Frame request) {
        if (!ORDER_NAMESPACE.equals(new Header(request.fields()).text("namespace"))) {
            throw ErrorCode.UNSUPPORTED.exception("Sluice's name server does not store keys and values.");
        }
        return request.code() == RequestCode.GET_KEY.number()
                ? request.response(Responses.NOT_FOUND, "Sluice keeps no order configuration.")
                : Responses.success(request);
    }
}
