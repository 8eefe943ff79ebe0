package io.sluice.broker.reply;

import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.sluice.broker.BrokerState;
import io.sluice.broker.client.Client;
import io.sluice.broker.client.Directory;
import io.sluice.broker.operate.BrokerCall;
import io.sluice.cluster.RouteTable;
import io.sluice.cluster.bus.BusAddress;
import io.sluice.model.Compression;
import io.sluice.model.ErrorCode;
import io.sluice.model.RequestProperties;
import io.sluice.model.SluiceException;
import io.sluice.model.Text;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.frame.Connection;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.List;
import java.util.function.Function;

/** Replies to and from one connection, on its event loop. Every protocol's come through here. */
public record Replies(BrokerState broker, RouteTable routes, Connection connection, Context context) {
    private static final String OF_USER = "user:";

    public String cluster() {
        return broker.options().cluster();
    }

    /** The connection is sent the replies for the names that are added to the result. */
    public Directory<Requester>.Entry attend(Function<PassedReply, Frame> framing) {
        return broker.requesters().enter(connection, new Requester(context, connection, framing));
    }

    /** A name that anyone could guess becomes its user's own, so that nobody else can take the replies to it. */
    public String qualify(String clientId) {
        String user = connection.user();
        return user == null ? clientId : OF_USER + user + ":" + clientId;
    }

    /**
     * Completes when the reply is on the requester's connection, to whichever broker that is. The sender's later
     * requests wait for that, which bounds the replies in memory. The batch is only lent.
     */
    public Future<?> pass(Batch batch) {
        batch.validate(broker.options().maxMessageBytes());
        String to = batch.only().attributes().properties().get(RequestProperties.REPLY_TO);
        if (to == null || batch.compression() != Compression.NONE) {
            throw new SluiceException(
                    ErrorCode.INVALID_MESSAGE,
                    "A reply has the property " + RequestProperties.REPLY_TO + ", and is not compressed as a batch.");
        }
        PassedReply reply = new PassedReply(
                to,
                Client.addressOf(connection.remoteAddress()),
                new Batch(Unpooled.wrappedBuffer(ByteBufUtil.getBytes(batch.bytes(), 0, batch.sizeBytes()))));
        return connection.holdUntil(Requester.handOver(broker.requesters(), reply, context)
                .compose(here -> here.taken() ? Future.succeededFuture() : offerToOthers(reply)));
    }

    /** A replier picks any broker, and one of RocketMQ's requesters is connected only to those that it uses. */
    private Future<Void> offerToOthers(PassedReply reply) {
        SluiceException gone = new SluiceException(
                ErrorCode.NO_SUCH_CLIENT,
                "The requester " + Text.quote(reply.to()) + " is not connected to any broker.");
        List<Future<Void>> offers = routes.liveBrokers().stream()
                .filter(other -> !other.name().equals(broker.options().name()))
                .map(other -> BrokerCall.PASS_REPLY
                        .send(BusAddress.of(other), reply, context)
                        .expecting(PassedReply.Outcome::taken)
                        .<Void>mapEmpty())
                .toList();
        return offers.isEmpty()
                ? Future.failedFuture(gone)
                : Future.any(offers).<Void>mapEmpty().recover(failure -> Future.failedFuture(gone));
    }
}
