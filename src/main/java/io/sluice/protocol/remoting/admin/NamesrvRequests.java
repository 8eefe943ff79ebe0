package io.sluice.protocol.remoting.admin;

import io.sluice.catalog.Broker;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.command.Existing;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.model.ErrorCode;
import io.sluice.ops.Operations;
import io.sluice.protocol.remoting.AdminRequests;
import io.sluice.protocol.remoting.RemotingNamesrv;
import io.sluice.protocol.remoting.codec.Header;
import io.sluice.protocol.remoting.codec.RequestCode;
import io.sluice.protocol.remoting.codec.Responses;
import io.sluice.wire.frame.Connection;
import io.sluice.wire.frame.Fields;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.function.Function;
import java.util.function.Supplier;

/** The admin requests to a name server. Tools repeat each for every name server, so none minds being repeated. */
public record NamesrvRequests(Connection connection, Context context, Supplier<Operations> ops)
        implements AdminRequests {

    @Override
    public Future<Frame> handle(Frame request) {
        Header header = new Header(request.fields());
        Frame head = request.head();
        return connection.holdUntil(
                switch (RequestCode.of(request)) {
                    case LIST_TOPICS -> list(head, now -> TopicList.on(now, broker -> true));
                    case TOPICS_OF_CLUSTER -> topicsOf(header.text("cluster"), head);
                    case SYSTEM_TOPICS_IN_NAMESRV -> list(head, TopicList::ofSystem);
                    case DELETE_TOPIC_IN_NAMESRV -> deleteTopic(request);
                    case WIPE_WRITE_PERM -> setMode(request, Broker.Mode.READ_ONLY, "wipeTopicCount");
                    case ADD_WRITE_PERM -> setMode(request, Broker.Mode.READ_WRITE, "addTopicCount");
                    case GET_NAMESRV_CONFIG ->
                        new ConfigHandler(connection, ops.get().config()).get(request, null);
                    case SET_NAMESRV_CONFIG ->
                        new ConfigHandler(connection, ops.get().config()).set(request, null);
                    case PUT_KEY -> keys().put(header, head);
                    case GET_KEY -> keys().get(header, head);
                    case DELETE_KEY -> keys().delete(header, head);
                    case LIST_KEYS -> keys().list(header, head);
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

    private Future<Frame> topicsOf(String cluster, Frame head) {
        return list(
                head,
                now -> TopicList.on(
                        now,
                        broker -> RemotingNamesrv.clusterOf(Existing.broker(now, broker))
                                .equals(cluster)));
    }

    private Future<Frame> list(Frame head, Function<Catalog, TopicList> topics) {
        Catalog now = ops.get().config().catalog().current();
        return Bodies.answer(head, context, () -> topics.apply(now));
    }

    private KeyValueHandler keys() {
        return new KeyValueHandler(connection, ops.get().config().catalog(), context);
    }
}
