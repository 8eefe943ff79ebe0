package io.sluice.broker.reply;

import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.sluice.broker.api.CallerContext;
import io.sluice.broker.api.Client;
import io.sluice.broker.api.NameRegistration;
import io.sluice.broker.api.PassedReply;
import io.sluice.broker.api.ReplyService;
import io.sluice.broker.client.Directory;
import io.sluice.model.Compression;
import io.sluice.model.ErrorCode;
import io.sluice.model.RequestProperties;
import io.sluice.wire.batch.Batch;
import io.vertx.core.Future;
import java.util.function.Consumer;
import java.util.function.Function;

/** Replies to and from one connection, on its event loop. Every protocol's come through here. */
public record Replies(
        CallerContext caller,
        Directory<Requester> requesters,
        int maxMessageBytes,
        Function<PassedReply, Future<Void>> offerToOthers)
        implements ReplyService {
    private static final String OF_USER = "user:";

    @Override
    public NameRegistration register(Consumer<PassedReply> receiver) {
        return requesters.enter(caller, new Requester(caller.context(), receiver));
    }

    @Override
    public String qualify(String clientId) {
        String user = caller.user();
        return user == null ? clientId : OF_USER + user + ":" + clientId;
    }

    @Override
    public Future<?> pass(Batch batch) {
        batch.validate(maxMessageBytes);
        String to = batch.only().attributes().properties().get(RequestProperties.REPLY_TO);
        if (to == null || batch.compression() != Compression.NONE) {
            throw ErrorCode.INVALID_MESSAGE.exception(
                    "A reply has the property " + RequestProperties.REPLY_TO + ", and is not compressed as a batch.");
        }
        PassedReply reply = new PassedReply(
                to,
                Client.addressOf(caller.address()),
                new Batch(Unpooled.wrappedBuffer(ByteBufUtil.getBytes(batch.bytes(), 0, batch.sizeBytes()))));
        return caller.holdUntil(Requester.handOver(requesters, reply, caller.context())
                .compose(here -> here.taken() ? Future.succeededFuture() : offerToOthers.apply(reply)));
    }
}
