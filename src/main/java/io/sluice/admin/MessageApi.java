package io.sluice.admin;

import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.POST;

import io.sluice.admin.body.NewMessage;
import io.sluice.model.ErrorCode;
import io.sluice.model.Limits;
import io.sluice.model.Message;
import io.sluice.ops.QueueName;
import io.sluice.ops.ReadOps;
import io.sluice.ops.SendOps;
import io.sluice.ops.view.MessageView.Encoding;
import io.vertx.core.Future;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The endpoints that send and read messages. */
record MessageApi(SendOps sends, ReadOps reads, Budget sendBudget, Budget readBudget) {
    /** Until its answer is known, a read counts as one that finds the largest message. */
    static final int READ_BYTES = Limits.MAX_FRAME_BYTES;

    private static final String MESSAGES = TopicApi.TOPIC + "/messages";
    private static final int MAX_BYTES_BESIDE_BODY = 256 << 10;

    private record Send(Message message, @Nullable QueueName queue) {}

    List<Endpoint> endpoints() {
        return List.of(
                Endpoint.of(POST, MESSAGES, this::send).sending(),
                Endpoint.of(GET, MESSAGES, this::read)
                        .taking(List.of("queue", "broker", "offset", "limit", "encoding")));
    }

    private Future<Void> send(Exchange http) {
        String topic = http.name();
        int maxMessageBytes = sends.maxMessageBytes();
        // Twice the largest message leaves room for base64, or for escapes.
        int maxBytes = 2 * maxMessageBytes + MAX_BYTES_BESIDE_BODY;
        Future<Send> parsed = http.body(
                sendBudget,
                maxBytes,
                ErrorCode.MESSAGE_TOO_LARGE,
                NewMessage.class,
                body -> new Send(body.toMessage(topic, maxMessageBytes), body.toQueue()));
        return parsed.compose(send -> sends.send(send.message(), send.queue(), http.cause(null), http.peer()))
                .compose(http::answer);
    }

    private Future<Void> read(Exchange http) {
        Query query = http.query();
        QueueName queue = new QueueName(query.text("broker"), (int) query.number("queue", null, 0, Integer.MAX_VALUE));
        long offset = query.number("offset", 0L, 0, Long.MAX_VALUE);
        int limit = query.limit();
        Encoding encoding = query.encoding();
        return http.reserve(readBudget, READ_BYTES)
                .compose(reserved -> reads.read(http.name(), queue, offset, limit, encoding))
                .compose(http::answer);
    }
}
