package io.sluice.admin.api;

import static io.sluice.admin.http.RoutePermission.TOPIC_READER;

import io.sluice.admin.body.BadField;
import io.sluice.admin.body.NewMessage;
import io.sluice.admin.body.NewMessages;
import io.sluice.admin.body.RecallOrder;
import io.sluice.admin.http.Budget;
import io.sluice.admin.http.Endpoint;
import io.sluice.admin.http.Exchange;
import io.sluice.admin.http.Parameter;
import io.sluice.admin.http.RoutePermission;
import io.sluice.broker.operate.Recalled;
import io.sluice.catalog.access.Right;
import io.sluice.model.ErrorCode;
import io.sluice.model.Limits;
import io.sluice.model.Names;
import io.sluice.model.Receipt;
import io.sluice.ops.common.QueueName;
import io.sluice.ops.message.ReadOps;
import io.sluice.ops.message.SendOps;
import io.sluice.ops.view.MessagePage;
import io.sluice.ops.view.SendResults;
import io.sluice.security.RequiredPermission;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;
import java.util.Objects;

/** The endpoints that send and read messages. */
record MessageApi(SendOps sends, ReadOps reads, Budget sendBudget, Budget readBudget) {
    /** Until its answer is known, a read counts as one that finds the largest message. */
    static final int READ_BYTES = Limits.MAX_FRAME_BYTES;

    private static final String MESSAGES = TopicApi.TOPIC + "/messages";
    private static final int MAX_BYTES_BESIDE_BODY = 256 << 10;
    private static final Parameter<Long> QUEUE = Parameter.number("queue", "The queue's number.", 0, Integer.MAX_VALUE)
            .required();
    private static final Parameter<String> BROKER = Parameter.text("broker", "Needed if the topic is on several.");
    private static final Parameter<Long> OFFSET =
            Parameter.number("offset", "Of the first message.", 0, Long.MAX_VALUE);
    private static final Parameter<Instant> FROM = Parameter.time("from", "In place of an offset: a store time.");

    /** Only a broker's port marks a trace with the user that wrote it. */
    private static final RoutePermission SENDER = http -> http.name().equals(Names.TRACES)
            ? List.of(RequiredPermission.Rank.ADMIN)
            : RequiredPermission.toSend(http.security().catalog(), http.name());

    private static final RoutePermission PUBLISHER =
            http -> List.of(RequiredPermission.topic(Right.PUBLISH, http.name()));

    List<Endpoint> endpoints() {
        // Twice the largest message leaves room for base64, or for escapes.
        int maxBytes = 2 * sends.maxMessageBytes() + MAX_BYTES_BESIDE_BODY;
        return List.of(
                Endpoint.post(MESSAGES, SENDER, "Sends a message.")
                        .sending()
                        .accepting(NewMessage.class, sendBudget, maxBytes, ErrorCode.MESSAGE_TOO_LARGE)
                        .answering(Receipt.class, this::send),
                Endpoint.post(
                                TopicApi.TOPIC + "/batches",
                                SENDER,
                                "Sends several messages, and says what became of each.")
                        .sending()
                        .accepting(NewMessages.class, sendBudget, maxBytes, ErrorCode.MESSAGE_TOO_LARGE)
                        .answering(SendResults.class, this::sendAll),
                Endpoint.post(TopicApi.TOPIC + "/recall", PUBLISHER, "Recalls a delayed message that is not due yet.")
                        .accepting(RecallOrder.class, sendBudget)
                        .answering(Recalled.class, this::recall),
                Endpoint.get(MESSAGES, TOPIC_READER, "Reads one queue.")
                        .taking(QUEUE, BROKER, OFFSET, FROM, Parameter.LIMIT, Parameter.ENCODING)
                        .reserving(readBudget, READ_BYTES)
                        .answering(MessagePage.class, this::read));
    }

    private Future<Receipt> send(Exchange http, NewMessage body) {
        String topic = http.name();
        return http.decoding(() -> body.toAddressed(topic, sends.maxMessageBytes()))
                .compose(message -> throttled(http, List.of(message))
                        .compose(paid -> sends.send(message, http.requestContext(), http.peer())));
    }

    private Future<SendResults> sendAll(Exchange http, NewMessages body) {
        String topic = http.name();
        return http.decoding(() -> body.toAddressed(topic, sends.maxMessageBytes()))
                .compose(messages -> throttled(http, messages)
                        .compose(paid -> sends.sendAll(messages, http.requestContext(), http.peer())));
    }

    /** Completes when the sender has waited as long as its quotas ask. */
    private static Future<?> throttled(Exchange http, List<SendOps.Addressed> all) {
        long bytes =
                all.stream().mapToLong(each -> each.message().body().length).sum();
        long waitMs = http.security().charge(http.name(), all.size(), bytes);
        return waitMs == 0 ? Future.succeededFuture() : http.vertx().timer(waitMs);
    }

    private Future<Recalled> recall(Exchange http, RecallOrder order) {
        return sends.recall(
                http.name(),
                order.broker(),
                order.messageId(),
                order.dueMs(),
                http.security().name());
    }

    private Future<MessagePage> read(Exchange http) {
        QueueName queue = new QueueName(http.find(BROKER), http.get(QUEUE).intValue());
        Long offset = http.find(OFFSET);
        Instant from = http.find(FROM);
        if (offset != null && from != null) {
            throw new BadField("from", "Give at most one of 'offset' and 'from'.");
        }
        Future<Long> first = from == null
                ? Future.succeededFuture(Objects.requireNonNullElse(offset, 0L))
                : reads.offsetAt(http.name(), queue, from.toEpochMilli());
        return first.compose(
                at -> reads.read(http.name(), queue, at, http.paging().limit(), http.get(Parameter.ENCODING)));
    }
}
