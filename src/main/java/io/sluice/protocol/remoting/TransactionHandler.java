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

/** Transactions. A client takes the position in its receipt for the transaction's name, so it is given the id there. */
final class TransactionHandler {
    private final TransactionService transactions;
    private final NameRegistration groups;

    TransactionHandler(
            Connection connection,
            Context context,
            TransactionService transactions,
            Client client,
            MessageWriter.Host host) {
        this.transactions = transactions;
        this.groups = transactions.register(check -> {
            Client.Seen seen = client.seen();
            Frame question =
                    encode(check, new MessageWriter(check.topic(), host, new Dialect(seen.language(), seen.version())));
            context.runOnContext(turn -> connection.send(question));
        });
    }

    /** The producer groups whose checks this connection takes. */
    NameRegistration groups() {
        return groups;
    }

    /** The sender can be asked from now on, although its first heartbeat may be half a minute away. */
    Future<?> prepare(long topicId, int queue, TransactionService.Half message) {
        groups.add(message.group());
        return transactions.prepare(topicId, queue, message);
    }

    Future<Frame> end(Frame request) {
        Header header = new Header(request.fields());
        int decision = header.integer("commitOrRollback");
        Frame done = Responses.success(request);
        if (decision != SysFlag.TRANSACTION_COMMITTED && decision != SysFlag.TRANSACTION_ROLLED_BACK) {
            return Future.succeededFuture(done); // the producer cannot tell yet
        }
        return transactions
                .decide(
                        header.number("commitLogOffset"),
                        header.text("producerGroup"),
                        decision == SysFlag.TRANSACTION_COMMITTED)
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
