package io.sluice.protocol.remoting;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.sluice.broker.Session;
import io.sluice.broker.find.Finder;
import io.sluice.broker.find.Lookup;
import io.sluice.broker.topic.OpenTopic;
import io.sluice.protocol.remoting.codec.Dialect;
import io.sluice.protocol.remoting.codec.Header;
import io.sluice.protocol.remoting.codec.MessageWriter;
import io.sluice.protocol.remoting.codec.Responses;
import io.sluice.store.format.LogRecord;
import io.sluice.wire.batch.BatchCursor;
import io.sluice.wire.frame.Fields;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;

/** Finding messages by key, by unique key and by offset id. */
final class QueryHandler {
    private static final int MAX_MESSAGES = 1000;
    private static final int MAX_BYTES = 4 << 20;

    private final Session session;

    private final MessageWriter.Host host;

    QueryHandler(Session session, MessageWriter.Host host) {
        this.host = host;
        this.session = session;
    }

    /** The newest that fit in one response. */
    Future<Frame> byKey(Frame request) {
        Frame head = request.head();
        Header header = new Header(request.fields());
        OpenTopic topic = session.topics().get(header.text("topic"));
        Lookup.By by = Boolean.parseBoolean(header.text("_UNIQUE_KEY_QUERY", "")) ? Lookup.By.ID : Lookup.By.KEY;
        Lookup lookup = new Lookup(
                topic.id(),
                by,
                header.text("key"),
                "*",
                // For an id the client guesses this from digits that only its own ids have, and by the sender's clock.
                by == Lookup.By.ID ? 0 : header.number("beginTimestamp", 0),
                header.number("endTimestamp", Long.MAX_VALUE),
                by.start(),
                Math.max(1, Math.min(header.integer("maxNum"), MAX_MESSAGES)),
                0);
        MessageWriter writer = new MessageWriter(topic.name(), host, Dialect.of(request));
        ByteBuf found = Unpooled.buffer();
        Finder.Sink sink = (batch, message) -> {
            boolean fits =
                    !found.isReadable() || found.readableBytes() + (long) message.storedBodyLength() <= MAX_BYTES;
            if (fits) {
                writer.write(batch, message, found);
            }
            return fits;
        };
        // The connection is held, so that a client has one search running at a time.
        return session.connection()
                .holdUntil(session.finder().find(topic, lookup, sink).map(stop -> respond(head, found)));
    }

    Future<Frame> byPosition(Frame request) {
        Frame head = request.head();
        Dialect dialect = Dialect.of(request);
        long position = new Header(request.fields()).number("offset");
        return session.connection()
                .holdUntil(session.fetcher()
                        .readAt(position, batch -> encode(batch, position, dialect))
                        .map(message -> head.response(Responses.SUCCESS, null, new Fields(), message)));
    }

    private ByteBuf encode(LogRecord batch, long position, Dialect dialect) {
        session.visitor().checkMayRead(batch.queue());
        OpenTopic topic = session.topics().get(batch.queue().topicId());
        topic.checkReadable();
        BatchCursor message = batch.batch().cursor();
        for (long at = batch.position(); at <= position; at++) {
            message.next();
        }
        ByteBuf out = Unpooled.buffer();
        new MessageWriter(topic.name(), host, dialect).write(batch, message, out);
        return out;
    }

    private static Frame respond(Frame request, ByteBuf messages) {
        // A message is indexed before it is acknowledged, so the index is never behind.
        Fields fields = new Fields()
                .put("indexLastUpdateTimestamp", System.currentTimeMillis())
                .put("indexLastUpdatePhyoffset", 0);
        return messages.isReadable()
                ? request.response(Responses.SUCCESS, null, fields, messages)
                : request.response(Responses.NOT_FOUND, "No retained message matches.", fields, messages);
    }
}
