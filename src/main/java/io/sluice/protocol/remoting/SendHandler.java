package io.sluice.protocol.remoting;

import io.sluice.broker.api.Appended;
import io.sluice.broker.api.BrokerInfo;
import io.sluice.broker.api.CallerContext;
import io.sluice.broker.api.LocalTopic;
import io.sluice.broker.api.NameRegistration;
import io.sluice.broker.api.Publisher;
import io.sluice.broker.api.ReplyService;
import io.sluice.broker.api.TopicDirectory;
import io.sluice.broker.api.TransactionService;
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
import io.sluice.wire.OffsetId;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.batch.Sequence;
import io.sluice.wire.frame.Fields;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;

/** Sends, single and batched. */
record SendHandler(
        CallerContext caller,
        BrokerInfo broker,
        TopicDirectory topics,
        Publisher publisher,
        ReplyService replies,
        RetryHandler retries,
        TransactionHandler transactions,
        NameRegistration requester) {

    Future<Frame> send(Frame request, Frame head) {
        SendRequest send;
        Batch batch;
        long nowMs = broker.clock().millis();
        try {
            send = SendRequest.read(request, broker.maxMessageBytes(), retries.levels(), nowMs, this::noteRequest);
            batch = send.messages().buildOnHeap(Compression.NONE); // for one small message, cheaper than a pool
            if (send.topic().startsWith(GroupTopics.RETRY_PREFIX)) {

                return retries.receive(send, batch, Dialect.of(request), nowMs)
                        .map(stored -> receipt(head, send, stored.position(), 1, 0, stored.offset()));
            }
        } catch (SluiceException refusal) {
            return publisher.refuse(refusal);
        }
        LocalTopic topic = topics.find(send.topic());
        return topic != null
                ? store(head, topic, send, batch)
                : create(send)
                        .map(done -> topics.get(send.topic()))
                        .compose(created -> store(head, created, send, batch), publisher::refuse);
    }

    Future<Frame> reply(Frame request) {
        SendRequest send = SendRequest.read(
                request,
                broker.maxMessageBytes(),
                retries.levels(),
                broker.clock().millis(),
                properties -> {});
        Frame receipt = receipt(request, send, 0, 1, send.queue(), Appended.NO_OFFSET);
        return replies.pass(send.messages().buildOnHeap(Compression.NONE)).map(receipt);
    }

    /** A client that cannot reach the handle's broker tries another, which must not seem to succeed. */
    Future<Frame> recall(Header header, Frame head) {
        RecallHandle handle = RecallHandle.parse(header.text("recallHandle"));
        if (!handle.topic().equals(header.text("topic")) || !handle.broker().equals(broker.name())) {
            throw ErrorCode.INVALID_REQUEST.exception("Not recalled: the handle is for the topic %s on %s."
                    .formatted(Text.quote(handle.topic()), Text.quote(handle.broker())));
        }
        long topicId = topics.get(handle.topic()).id();
        return publisher
                .recall(
                        topicId,
                        handle.messageId(),
                        handle.dueMs(),
                        caller.principal().name())
                .map(Responses.success(head, new Fields().put("msgId", handle.messageId())));
    }

    /**
     * Its sender takes replies from now on, although its first heartbeat may be half a minute away. A request that has
     * the cluster already is being sent on by someone else.
     */
    private void noteRequest(Map<String, String> properties) {
        String replyTo = properties.get(RequestProperties.REPLY_TO);
        if (replyTo != null && properties.putIfAbsent(RequestProperties.CLUSTER, broker.cluster()) == null) {
            properties.put(RequestProperties.REPLY_TO, replies.qualify(replyTo));
            requester.add(replies.qualify(replyTo));
        }
    }

    /** Later requests wait behind the creation, which keeps this client's sends in order. */
    private Future<?> create(SendRequest send) {
        if (topics.isElsewhere(send.topic())) {
            return Future.succeededFuture();
        }
        RequestContext cause = caller.causedBy("producer group " + send.producerGroup());
        CreateOnFirstSend command = new CreateOnFirstSend(send.topic(), send.askedQueues(), true, cause);
        return caller.holdUntil(topics.apply(command));
    }

    /** A negative queue leaves the choice to the broker. */
    private Future<Frame> store(Frame request, LocalTopic topic, SendRequest send, Batch batch) {
        int queue = send.queue() >= 0
                ? send.queue()
                : ThreadLocalRandom.current().nextInt(topic.queues().writeQueues());
        TransactionTerms terms = send.transaction();
        if (terms == null) {
            return publisher
                    .send(topic.id(), queue, Sequence.NONE, send.dueMs(), batch, caller.address())
                    .map(stored -> receipt(request, send, batch, stored));
        }
        long id = TransactionService.newId();
        TransactionService.Half half =
                new TransactionService.Half(id, terms.group(), terms.checkAfterMs(), send.dueMs(), batch);
        return transactions
                .prepare(topic.id(), queue, half)
                .map(done -> receipt(request, send, id, 1, queue, Appended.NO_OFFSET));
    }

    private Frame receipt(Frame request, SendRequest send, Batch batch, Appended stored) {
        Frame receipt = receipt(request, send, stored.position(), batch.count(), stored.queue(), stored.offset());
        if (stored.offset() == Appended.NO_OFFSET && batch.count() == 1) {
            String id = batch.only().attributes().id();
            receipt.fields()
                    .put("recallHandle", new RecallHandle(send.topic(), broker.name(), send.dueMs(), id).encode());
        }
        return receipt;
    }

    private Frame receipt(Frame request, SendRequest send, long position, int count, int queue, long offset) {
        Fields fields = new Fields()
                .put("msgId", OffsetId.format(retries.host().address(), position, count))
                .put("queueId", queue)
                .put("queueOffset", offset);
        return Responses.success(request, DeliveryProperties.inReceipt(fields, send.id()));
    }
}
