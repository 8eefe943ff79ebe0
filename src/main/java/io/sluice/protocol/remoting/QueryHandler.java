package io.sluice.protocol.remoting;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.sluice.broker.api.QueueBrowser;
import io.sluice.protocol.remoting.codec.Dialect;
import io.sluice.protocol.remoting.codec.Header;
import io.sluice.protocol.remoting.codec.MessageBuffer;
import io.sluice.protocol.remoting.codec.MessageWriter;
import io.sluice.protocol.remoting.codec.Responses;
import io.sluice.wire.frame.Fields;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;

/** Finds messages by key, by unique key and by offset id, and shows a group's next ones. */
record QueryHandler(QueueBrowser browser, MessageWriter.Host host) {
    private static final int MAX_MESSAGES = 1000;
    private static final int MAX_BYTES = 4 << 20;
    private static final ByteBufAllocator HEAP = new UnpooledByteBufAllocator(false);

    /** The newest that fit in one response. */
    Future<Frame> byKey(Header header, Frame head) {
        boolean isId = Boolean.parseBoolean(header.text("_UNIQUE_KEY_QUERY", ""));
        QueueBrowser.KeyQuery query = new QueueBrowser.KeyQuery(
                header.text("topic"),
                header.text("key"),
                isId,
                // For an id the client guesses this from digits that only its own ids have, and by the sender's clock.
                isId ? 0 : header.number("beginTimestamp", 0),
                header.number("endTimestamp", Long.MAX_VALUE),
                header.limit("maxNum", MAX_MESSAGES),
                MAX_BYTES);
        MessageBuffer found = bufferFor(query.topic(), head);
        return browser.findByKey(query, found).map(done -> {
            // A message is indexed before it is acknowledged, so the index is never behind.
            Fields fields = new Fields()
                    .put("indexLastUpdateTimestamp", System.currentTimeMillis())
                    .put("indexLastUpdatePhyoffset", 0);
            ByteBuf messages = found.take();
            return messages.isReadable()
                    ? head.response(Responses.SUCCESS, null, fields, messages)
                    : head.response(Responses.NOT_FOUND, "No retained message matches.", fields, messages);
        });
    }

    Future<Frame> byPosition(Header header, Frame head) {
        return browser.readAt(header.number("offset"), topic -> bufferFor(topic, head))
                .map(found -> head.response(Responses.SUCCESS, null, new Fields(), found.take()));
    }

    /** A negative queue is any. */
    Future<Frame> peek(Header header, Frame head) {
        String topic = header.text("topic");
        int limit = header.limit("maxMsgNums", MAX_MESSAGES);
        MessageBuffer found = bufferFor(topic, head);
        return browser.peek(header.text("consumerGroup"), topic, header.integer("queueId", -1), limit, found)
                .map(left -> {
                    Fields fields = AckHandler.fields(0, 0).put("restNum", left);
                    ByteBuf messages = found.take();
                    return head.response(
                            messages.isReadable() ? Responses.SUCCESS : Responses.NOTHING_NEW, null, fields, messages);
                });
    }

    private MessageBuffer bufferFor(String topic, Frame request) {
        return new MessageBuffer(new MessageWriter(topic, host, Dialect.of(request)), HEAP);
    }
}
