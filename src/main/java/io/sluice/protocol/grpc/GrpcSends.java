package io.sluice.protocol.grpc;

import io.netty.buffer.Unpooled;
import io.sluice.broker.api.Appended;
import io.sluice.broker.api.TransactionService;
import io.sluice.catalog.command.CreateOnFirstSend;
import io.sluice.client.internal.produce.WritableQueues;
import io.sluice.generated.rocketmq.Message;
import io.sluice.generated.rocketmq.RecallMessageRequest;
import io.sluice.generated.rocketmq.RecallMessageResponse;
import io.sluice.generated.rocketmq.SendMessageRequest;
import io.sluice.generated.rocketmq.SendMessageResponse;
import io.sluice.generated.rocketmq.SendResultEntry;
import io.sluice.generated.rocketmq.SystemProperties;
import io.sluice.model.Attributes;
import io.sluice.model.Compression;
import io.sluice.model.ErrorCode;
import io.sluice.model.MessageType;
import io.sluice.model.Text;
import io.sluice.ops.message.QueuePicker;
import io.sluice.ops.message.TransactionId;
import io.sluice.protocol.remoting.codec.RecallHandle;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.batch.BatchBuilder;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;

/** Sends and recalls. A send names no queue that could be trusted, so one is chosen as for a send over HTTP. */
final class GrpcSends {
    static final int MAX_MESSAGES = 1000;

    private final GrpcService.Shared node;

    private final Context context;
    private final QueuePicker picker = new QueuePicker();

    GrpcSends(GrpcService.Shared node, Context context) {
        this.node = node;

        this.context = context;
    }

    Future<SendMessageResponse> send(SendMessageRequest request, GrpcClient client) {
        if (request.getMessagesCount() == 0 || request.getMessagesCount() > MAX_MESSAGES) {
            throw ErrorCode.INVALID_REQUEST.exception("A send has from 1 to " + MAX_MESSAGES + " messages.");
        }
        List<Future<SendResultEntry>> entries = new ArrayList<>();
        for (Message message : request.getMessagesList()) {
            String id = message.getSystemProperties().getMessageId();
            entries.add(Future.succeededFuture(message)
                    .compose(each -> send(each, client))
                    .otherwise(failure -> SendResultEntry.newBuilder().setStatus(Statuses.ofSend(failure)))
                    .map(entry -> entry.setMessageId(id).build()));
        }
        return Future.all(entries).map(done -> {
            List<SendResultEntry> results = done.list();
            return SendMessageResponse.newBuilder()
                    .setStatus(Statuses.ofAll(
                            results.stream().map(SendResultEntry::getStatus).toList()))
                    .addAllEntries(results)
                    .build();
        });
    }

    Future<RecallMessageResponse> recall(RecallMessageRequest request, GrpcClient client) {
        RecallHandle handle = RecallHandle.parse(request.getRecallHandle());
        if (!handle.topic().equals(request.getTopic().getName())) {
            throw ErrorCode.INVALID_REQUEST.exception(
                    "Not recalled: the handle is for the topic " + Text.quote(handle.topic()) + ".");
        }
        return client.link(handle.broker())
                .recall(node.routes().route(handle.topic()).id(), handle.messageId(), handle.dueMs())
                .map(RecallMessageResponse.newBuilder()
                        .setStatus(Statuses.OK)
                        .setMessageId(handle.messageId())
                        .build());
    }

    /** A message that would be refused creates no topic. */
    private Future<SendResultEntry.Builder> send(Message message, GrpcClient client) {
        String topic = GrpcRoutes.topicOf(message.getTopic());
        SystemProperties system = message.getSystemProperties();
        Attributes attributes = GrpcMessages.attributesOf(message);
        Batch.checkBodySize(message.getBody().size(), node.maxMessageBytes());
        Batch batch = new BatchBuilder()
                .add(
                        attributes,
                        Unpooled.wrappedBuffer(message.getBody().asReadOnlyByteBuffer()),
                        GrpcMessages.compressionOf(message))
                .buildOnHeap(Compression.NONE);
        MessageType type = MessageType.of(
                attributes,
                system.hasDeliveryTimestamp(),
                system.getMessageType() == GrpcMessages.typeOf(MessageType.TRANSACTION));
        return createIfMissing(topic, type, client)
                .compose(exists -> node.routes()
                        .openedRoute(
                                topic, route -> !picker.isOffline(route, attributes.messageGroup(), null), context))
                .compose(route -> store(topic, picker.choose(route, attributes), type, system, batch, client));
    }

    private Future<SendResultEntry.Builder> store(
            String topic,
            WritableQueues.Place place,
            MessageType type,
            SystemProperties system,
            Batch batch,
            GrpcClient client) {
        SendResultEntry.Builder entry = SendResultEntry.newBuilder().setStatus(Statuses.OK);
        String broker = place.broker().broker();
        long dueMs = system.hasDeliveryTimestamp() ? Math.max(0, Times.msOf(system.getDeliveryTimestamp())) : 0;
        if (type == MessageType.TRANSACTION) {
            long id = TransactionService.newId();
            long checkAfterMs = Times.msOf(system.getOrphanedTransactionRecoveryDuration());
            client.produces(List.of(topic));
            return client.link(broker)
                    .prepare(
                            place.topicId(),
                            place.queue(),
                            new TransactionService.Half(id, topic, checkAfterMs, dueMs, batch))
                    .map(entry.setTransactionId(new TransactionId(broker, id).toString()));
        }
        String id = system.getMessageId();
        return client.link(broker)
                .send(place.topicId(), place.queue(), dueMs, batch)
                .map(stored -> stored.offset() == Appended.NO_OFFSET
                        ? entry.setRecallHandle(new RecallHandle(topic, broker, dueMs, id).encode())
                        : entry.setOffset(stored.offset()));
    }

    private Future<?> createIfMissing(String topic, MessageType type, GrpcClient client) {
        if (node.catalog().current().findTopic(topic) != null) {
            return Future.succeededFuture();
        }
        boolean needsOwnTopic = type == MessageType.LITE || type == MessageType.PRIORITY;
        CreateOnFirstSend create = new CreateOnFirstSend(
                topic, 0, false, needsOwnTopic ? type : null, client.causedBy("client " + client.id()));
        return client.holdUntil(node.catalog().submit(create, context));
    }
}
