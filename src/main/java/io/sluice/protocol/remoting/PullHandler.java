package io.sluice.protocol.remoting;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.sluice.broker.api.PullService;
import io.sluice.protocol.remoting.codec.Dialect;
import io.sluice.protocol.remoting.codec.Header;
import io.sluice.protocol.remoting.codec.MessageBuffer;
import io.sluice.protocol.remoting.codec.MessageWriter;
import io.sluice.protocol.remoting.codec.Responses;
import io.sluice.wire.frame.Fields;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;

/** Pulls, from push and lite-pull consumers alike. */
record PullHandler(
        PullService pulls, HeartbeatSubscriptions subscriptions, MessageWriter.Host host, ByteBufAllocator allocator) {
    private static final int COMMITS_OFFSET = 1;
    private static final int MAY_WAIT = 2;
    private static final int MAX_MESSAGES = 4096;
    private static final int MAX_BYTES = 1 << 20;

    Future<Frame> pull(Frame request) {
        Header header = new Header(request.fields());
        int flags = header.integer("sysFlag", 0);
        PullService.Request pull = new PullService.Request(
                header.text("consumerGroup"),
                header.text("topic"),
                header.integer("queueId"),
                header.number("queueOffset"),
                header.limit("maxMsgNums", MAX_MESSAGES),
                Math.max(1, Math.min(header.integer("maxMsgBytes", MAX_BYTES), MAX_BYTES)),
                (flags & COMMITS_OFFSET) == 0 ? -1 : header.number("commitOffset"),
                (flags & MAY_WAIT) == 0 ? 0 : header.number("suspendTimeoutMillis", 0));
        MessageBuffer messages =
                new MessageBuffer(new MessageWriter(pull.topic(), host, Dialect.of(request)), allocator);
        Frame head = request.head();
        return pulls.pull(pull, new VersionedFilter(request, subscriptions), messages)
                .map(result -> respond(head, result, messages.take()))
                .onFailure(failure -> messages.take().release());
    }

    private static Frame respond(Frame request, PullService.Result result, ByteBuf messages) {
        int code = switch (result.status()) {
            case FOUND -> Responses.SUCCESS;
            case NOTHING_NEW -> Responses.NOTHING_NEW;
            case NOTHING_MATCHED -> Responses.NOTHING_MATCHED;
            case OFFSET_MOVED -> Responses.OFFSET_MOVED;
        };
        Fields fields = new Fields()
                .put("nextBeginOffset", result.nextOffset())
                .put("minOffset", result.range().min())
                .put("maxOffset", result.range().max())
                .put("suggestWhichBrokerId", 0);
        return request.response(code, null, fields, messages);
    }
}
