package io.sluice.protocol.remoting;

import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.sluice.broker.Session;
import io.sluice.broker.client.Directory;
import io.sluice.broker.fetch.Fetcher;
import io.sluice.broker.recall.Recalls;
import io.sluice.broker.reply.Replies;
import io.sluice.broker.reply.Requester;
import io.sluice.broker.send.Sender;
import io.sluice.broker.topic.OpenTopic;
import io.sluice.broker.topic.Topics;
import io.sluice.broker.transaction.Transactions;
import io.sluice.catalog.GroupTopics;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.command.CreateOnFirstSend;
import io.sluice.model.Compression;
import io.sluice.model.ErrorCode;
import io.sluice.model.RequestProperties;
import io.sluice.model.SluiceException;
import io.sluice.model.Text;
import io.sluice.protocol.remoting.codec.DeliveryProperties;
import io.sluice.protocol.remoting.codec.Dialect;
import io.sluice.protocol.remoting.codec.Header;
import io.sluice.protocol.remoting.codec.RecallHandle;
import io.sluice.protocol.remoting.codec.Responses;
import io.sluice.protocol.remoting.codec.SendRequest;
import io.sluice.protocol.remoting.codec.TransactionTerms;
import io.sluice.security.SecurityContext;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.Prepared;
import io.sluice.store.log.Write;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.batch.Sequence;
import io.sluice.wire.frame.Connection;
import io.sluice.wire.frame.Fields;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;

/** Sends, single and batched. */
final class SendHandler {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    /** Most batches are one small message, for which the heap is cheaper than a pool. */
    private static final ByteBufAllocator HEAP = new UnpooledByteBufAllocator(false);

    private final Connection connection;
    private final Topics topics;
    private final Fetcher fetcher;
    private final Sender sender;
    private final Recalls recalls;
    private final SecurityContext visitor;
    private final RetryHandler retries;
    private final TransactionHandler transactions;
    private final Replies replies;
    private final Directory<Requester>.Entry requester;

    private final String offsetIdPrefix;

    SendHandler(
            Session session,
            RetryHandler retries,
            TransactionHandler transactions,
            Directory<Requester>.Entry requester) {
        this.replies = session.replies();
        this.requester = requester;
        this.transactions = transactions;
        this.retries = retries;
        this.fetcher = session.fetcher();
        this.connection = session.connection();
        this.topics = session.topics();
        this.sender = session.sender();
        this.recalls = session.recalls();
        this.visitor = session.visitor();
        this.offsetIdPrefix = retries.host().offsetIdPrefix();
    }

    Future<Frame> send(Frame request) {
        Frame head = request.head();
        SendRequest send;
        Batch batch;
        try {
            send = SendRequest.read(
                    request, sender.maxMessageBytes(), retries.levels(), fetcher.nowMs(), this::noteRequest);
            batch = send.messages().build(HEAP, Compression.NONE);
            if (send.topic().startsWith(GroupTopics.RETRY_PREFIX)) {
                sender.admitRetry(send.topic(), batch);
                return retries.receive(send, batch, Dialect.of(request)).map(append -> receipt(head, send, append));
            }
        } catch (SluiceException refusal) {
            return sender.refuse(refusal);
        }
        OpenTopic topic = topics.find(send.topic());
        return topic != null
                ? store(head, topic, send, batch)
                : create(send)
                        .map(done -> topics.get(send.topic()))
                        .compose(created -> store(head, created, send, batch), sender::refuse);
    }

    Future<Frame> reply(Frame request) {
        SendRequest send = SendRequest.read(
                request, sender.maxMessageBytes(), retries.levels(), fetcher.nowMs(), properties -> {});
        Frame receipt = receipt(request, send, 0, 1, send.queue(), LogRecord.NO_OFFSET);
        return replies.pass(send.messages().buildOnHeap(Compression.NONE)).map(receipt);
    }

    /** A client that cannot reach the handle's broker tries another, which must not seem to succeed. */
    Future<Frame> recall(Frame request) {
        Header header = new Header(request.fields());
        RecallHandle handle = RecallHandle.parse(header.text("recallHandle"));
        if (!handle.topic().equals(header.text("topic")) || !handle.broker().equals(topics.broker())) {
            throw new SluiceException(
                    ErrorCode.INVALID_REQUEST,
                    "Not recalled: the handle is for the topic %s on %s."
                            .formatted(Text.quote(handle.topic()), Text.quote(handle.broker())));
        }
        return recalls.recall(topics.get(handle.topic()), handle.messageId(), handle.dueMs(), visitor.name())
                .map(Responses.success(request, new Fields().put("msgId", handle.messageId())));
    }

    /**
     * Its sender takes replies from now on, although its first heartbeat may be half a minute away. A request that has
     * the cluster already is being sent on by someone else.
     */
    private void noteRequest(Map<String, String> properties) {
        String replyTo = properties.get(RequestProperties.REPLY_TO);
        if (replyTo != null && properties.putIfAbsent(RequestProperties.CLUSTER, replies.cluster()) == null) {
            properties.put(RequestProperties.REPLY_TO, replies.qualify(replyTo));
            requester.add(replies.qualify(replyTo));
        }
    }

    /** Later requests wait behind the creation, which keeps this client's sends in order. */
    private Future<?> create(SendRequest send) {
        if (topics.isElsewhere(send.topic())) {
            return Future.succeededFuture();
        }
        RequestContext cause = Session.causedBy(connection, "producer group " + send.producerGroup());
        CreateOnFirstSend command = new CreateOnFirstSend(send.topic(), send.askedQueues(), true, cause);
        return connection.holdUntil(topics.apply(command));
    }

    /** A negative queue leaves the choice to the broker. */
    private Future<Frame> store(Frame request, OpenTopic topic, SendRequest send, Batch batch) {
        int queue = send.queue() >= 0
                ? send.queue()
                : ThreadLocalRandom.current().nextInt(topic.queues().writeQueues());
        TransactionTerms terms = send.transaction();
        if (terms == null) {
            return sender.send(topic, queue, Sequence.NONE, send.dueMs(), batch, connection.remoteAddress())
                    .map(append -> withRecallHandle(receipt(request, send, append), send, append));
        }
        long id = Transactions.newId();
        return transactions
                .prepare(topic, queue, new Prepared(id, terms.group(), terms.checkAfterMs(), send.dueMs(), batch))
                .map(done -> receipt(request, send, id, 1, queue, LogRecord.NO_OFFSET));
    }

    private Frame withRecallHandle(Frame receipt, SendRequest send, Write.Append append) {
        if (append.firstOffset() == LogRecord.NO_OFFSET && append.batch().count() == 1) {
            String messageId = append.batch().only().attributes().id();
            receipt.fields()
                    .put(
                            "recallHandle",
                            new RecallHandle(send.topic(), topics.broker(), send.dueMs(), messageId).encode());
        }
        return receipt;
    }

    private Frame receipt(Frame request, SendRequest send, Write.Append append) {
        return receipt(
                request,
                send,
                append.position(),
                append.batch().count(),
                append.queue().queue(),
                append.firstOffset());
    }

    private Frame receipt(Frame request, SendRequest send, long position, int count, int queue, long offset) {
        StringBuilder ids = new StringBuilder(count * (offsetIdPrefix.length() + 2 * Long.BYTES + 1));
        for (int i = 0; i < count; i++) {
            ids.append(i == 0 ? "" : ",").append(offsetIdPrefix).append(HEX.toHexDigits(position + i));
        }
        return Responses.success(
                request,
                DeliveryProperties.inReceipt(
                        new Fields()
                                .put("msgId", ids.toString())
                                .put("queueId", queue)
                                .put("queueOffset", offset),
                        send.id()));
    }
}
