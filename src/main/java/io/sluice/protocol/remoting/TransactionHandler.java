package io.sluice.protocol.remoting;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.sluice.broker.Session;
import io.sluice.broker.client.Client;
import io.sluice.broker.client.Directory;
import io.sluice.broker.topic.OpenTopic;
import io.sluice.broker.transaction.TransactionProducer;
import io.sluice.protocol.remoting.codec.Dialect;
import io.sluice.protocol.remoting.codec.Header;
import io.sluice.protocol.remoting.codec.MessageWriter;
import io.sluice.protocol.remoting.codec.RequestCode;
import io.sluice.protocol.remoting.codec.Responses;
import io.sluice.protocol.remoting.codec.SysFlag;
import io.sluice.protocol.remoting.codec.TransactionTerms;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.Prepared;
import io.sluice.store.log.Write;
import io.sluice.wire.batch.BatchCursor;
import io.sluice.wire.frame.Fields;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;
import java.util.Map;

/** Transactions. A client takes the position in its receipt for the transaction's name, so it is given the id there. */
final class TransactionHandler {
    private final Session session;
    private final Directory<TransactionProducer>.Entry groups;

    TransactionHandler(Session session, MessageWriter.Host host) {
        this.session = session;
        this.groups = session.transactions()
                .attend(session.connection(), session.visitor(), (topic, record, number) -> {
                    Client.Seen client = session.client().seen();
                    Dialect dialect = new Dialect(client.language(), client.version());
                    Frame question = check(new MessageWriter(topic, host, dialect), topic, record, number);
                    session.context().runOnContext(turn -> session.connection().send(question));
                });
    }

    /** The producer groups whose checks this connection takes. */
    Directory<TransactionProducer>.Entry groups() {
        return groups;
    }

    /** The sender can be asked from now on, although its first heartbeat may be half a minute away. */
    Future<Write.Prepare> prepare(OpenTopic topic, int queue, Prepared prepared) {
        groups.add(prepared.group());
        return session.transactions()
                .prepare(
                        session.visitor(),
                        topic,
                        queue,
                        prepared,
                        session.connection().remoteAddress());
    }

    Future<Frame> end(Frame request) {
        Header header = new Header(request.fields());
        int verdict = header.integer("commitOrRollback");
        Frame done = Responses.success(request);
        if (verdict != SysFlag.TRANSACTION_COMMITTED && verdict != SysFlag.TRANSACTION_ROLLED_BACK) {
            return Future.succeededFuture(done); // the producer cannot tell yet
        }
        return session.transactions()
                .decide(
                        session.visitor(),
                        header.number("commitLogOffset"),
                        header.text("producerGroup"),
                        verdict == SysFlag.TRANSACTION_COMMITTED)
                .map(done);
    }

    private static Frame check(MessageWriter writer, String topic, LogRecord record, int number) {
        Prepared prepared = record.prepared();
        BatchCursor message = prepared.message();
        String messageId = message.attributes().id();
        Map<String, String> more =
                Map.of(TransactionTerms.GROUP, prepared.group(), "TRANSACTION_CHECK_TIMES", Integer.toString(number));
        ByteBuf body = Unpooled.buffer();
        writer.write(record, message, more, body);
        Fields fields = new Fields()
                .put("topic", topic)
                .put("commitLogOffset", prepared.id())
                .put("tranStateTableOffset", LogRecord.NO_OFFSET)
                .put("msgId", messageId)
                .put("transactionId", messageId);
        // A client reads either encoding, whichever it writes.
        return new Frame(
                Frame.Encoding.JSON, Frame.Kind.ONE_WAY, RequestCode.CHECK_TRANSACTION, 0, 0, null, fields, body);
    }
}
