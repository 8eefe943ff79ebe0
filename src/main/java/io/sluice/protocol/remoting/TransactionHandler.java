package io.sluice.protocol.remoting;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.sluice.broker.api.Appended;
import io.sluice.broker.api.Client;
import io.sluice.broker.api.NameRegistration;
import io.sluice.broker.api.QueuedMessage;
import io.sluice.broker.api.TransactionService;
import io.sluice.protocol.remoting.codec.Dialect;
import io.sluice.protocol.remoting.codec.Header;
import io.sluice.protocol.remoting.codec.MessageWriter;
import io.sluice.protocol.remoting.codec.RequestCode;
import io.sluice.protocol.remoting.codec.Responses;
import io.sluice.protocol.remoting.codec.SysFlag;
import io.sluice.protocol.remoting.codec.TransactionTerms;
import io.sluice.wire.frame.Connection;
import io.sluice.wire.frame.Fields;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.Map;
import java.util.function.Consumer;

/** Transactions. A client takes the position in its receipt for the transaction's name, so it is given the id there. */
record TransactionHandler(TransactionService transactions, NameRegistration groups) {
    /** Sends each check to the connection's client. It runs off the event loop. */
    static Consumer<TransactionService.Check> checker(
            Connection connection, Context context, Client client, MessageWriter.Host host) {
        return check -> {
            Client.Seen seen = client.seen();
            Dialect dialect = new Dialect(seen.language(), seen.version());
            Frame question = encode(check, new MessageWriter(check.topic(), host, dialect));
            context.runOnContext(turn -> connection.send(question));
        };
    }

    /** The sender can be asked from now on, although its first heartbeat may be half a minute away. */
    Future<?> prepare(long topicId, int queue, TransactionService.Half message) {
        groups.add(message.group());
        return transactions.prepare(topicId, queue, message);
    }

    Future<Frame> end(Header header, Frame head) {
        int decision = header.integer("commitOrRollback");
        Frame done = Responses.success(head);
        if (decision != SysFlag.TRANSACTION_COMMITTED && decision != SysFlag.TRANSACTION_ROLLED_BACK) {
            return Future.succeededFuture(done); // the producer cannot tell yet
        }
        boolean commits = decision == SysFlag.TRANSACTION_COMMITTED;
        return transactions
                .decide(header.number("commitLogOffset"), header.text("producerGroup"), commits)
                .map(done);
    }

    private static Frame encode(TransactionService.Check check, MessageWriter writer) {
        QueuedMessage message =
                check.message().messageAt(check.message().batch().only());
        String messageId = message.attributes().id();
        Map<String, String> more = Map.of(
                TransactionTerms.GROUP, check.group(), "TRANSACTION_CHECK_TIMES", Integer.toString(check.number()));
        ByteBuf body = Unpooled.buffer();
        writer.write(message, more, body);
        Fields fields = new Fields()
                .put("topic", check.topic())
                .put("commitLogOffset", check.id())
                .put("tranStateTableOffset", Appended.NO_OFFSET)
                .put("msgId", messageId)
                .put("transactionId", messageId);
        return RequestCode.CHECK_TRANSACTION.oneWay(fields, body);
    }
}
