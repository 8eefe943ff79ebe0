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
import io.sluice.generated.rocketmq.Status;
import io.sluice.generated.rocketmq.SystemProperties;
import io.sluice.model.Attributes;
import io.sluice.model.Compression;
import io.sluice.model.ErrorCode;
import io.sluice.model.MessageType;
import io.sluice.model.Text;
import io.sluice.model.TopicRoute;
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

    /** A message that has been checked, and whose topic exists. */
    private record Routed(
            TopicRoute route, Attributes attributes, MessageType type, SystemProperties system, Batch batch) {}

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
        List<Future<Routed>> routed = new ArrayList<>(request.getMessagesCount());
        // Only these are kept until the answer, so that the request's bytes do not outlive a collection.
        List<String> ids = new ArrayList<>(request.getMessagesCount());
        for (Message message : request.getMessagesList()) {
            ids.add(message.getSystemProperties().getMessageId());
            routed.add(Future.succeededFuture(message).compose(each -> route(each, client)));
        }
        // One that waits for its topic must not be passed by a later one of its message group.
        return client.holdUntil(join(routed)).transform(all -> storeInOrder(ids, routed, client));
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

    private Future<SendMessageResponse> storeInOrder(List<String> ids, List<Future<Routed>> routed, GrpcClient client) {
        List<Future<SendResultEntry.Builder>> entries = new ArrayList<>(routed.size());
        for (Future<Routed> message : routed) {
            entries.add(message.compose(each -> store(each, client)));
        }
        return join(entries).transform(all -> {
            SendMessageResponse.Builder response = SendMessageResponse.newBuilder();
            List<Status> statuses = new ArrayList<>(entries.size());
            for (int i = 0; i < entries.size(); i++) {
                Future<SendResultEntry.Builder> stored = entries.get(i);
                Status status = stored.succeeded() ? Statuses.OK : Statuses.ofSend(stored.cause());
                statuses.add(status);
                response.addEntries((stored.succeeded() ? stored.result() : SendResultEntry.newBuilder())
                        .setStatus(status)
                        .setMessageId(ids.get(i)));
            }
            return Future.succeededFuture(
                    response.setStatus(Statuses.ofAll(statuses)).build());
        });
    }

    /** A message that would be refused creates no topic. */
    private Future<Routed> route(Message message, GrpcClient client) {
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
                .map(route -> new Routed(route, attributes, type, system, batch));
    }

    private Future<SendResultEntry.Builder> store(Routed message, GrpcClient client) {
        String topic = message.route().topic();
        SystemProperties system = message.system();
        Batch batch = message.batch();
        WritableQueues.Place place = picker.choose(message.route(), message.attributes());
        SendResultEntry.Builder entry = SendResultEntry.newBuilder();
        String broker = place.broker().broker();
        long dueMs = system.hasDeliveryTimestamp() ? Math.max(0, Times.msOf(system.getDeliveryTimestamp())) : 0;
        if (message.type() == MessageType.TRANSACTION) {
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
        return node.catalog().submit(create, context);
    }

    /** The SDKs nearly always send one message. */
    private static Future<?> join(List<? extends Future<?>> steps) {
        return steps.size() == 1 ? steps.get(0) : Future.join(steps);
    }
}
