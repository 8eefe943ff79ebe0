package io.sluice.protocol.remoting;

import io.sluice.broker.api.Appended;
import io.sluice.broker.api.RetryService;
import io.sluice.catalog.GroupTopics;
import io.sluice.model.SubscriptionSettings;
import io.sluice.protocol.remoting.codec.Delay;
import io.sluice.protocol.remoting.codec.DelayLevels;
import io.sluice.protocol.remoting.codec.Dialect;
import io.sluice.protocol.remoting.codec.Header;
import io.sluice.protocol.remoting.codec.MessageWriter;
import io.sluice.protocol.remoting.codec.Responses;
import io.sluice.protocol.remoting.codec.SendRequest;
import io.sluice.wire.Consumption;
import io.sluice.wire.OffsetId;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;
import java.util.HashMap;
import java.util.Map;

/** A RocketMQ consumer's failed messages. */
record RetryHandler(RetryService retries, DelayLevels levels, MessageWriter.Host host) {
    /** The level of the first retry, when the consumer names none. */
    private static final int FIRST_LEVEL = 3;

    /** The offset id of the first delivery. */
    private static final String ORIGIN_ID = "ORIGIN_MESSAGE_ID";

    Future<Frame> sendBack(Header header, Frame head) {
        long position = header.number("offset");
        int asked = header.integer("delayLevel", 0);
        int allowed = header.integer("maxReconsumeTimes", -1);
        return retries.fail(header.text("group"), position, message -> {
                    int count = message.attempts() + 1;
                    int level = levels.effective(asked > 0 ? asked : FIRST_LEVEL + (long) message.attempts());
                    String origin =
                            message.properties().getOrDefault(ORIGIN_ID, OffsetId.format(host.address(), position, 1));
                    return new RetryService.Failure(
                            count,
                            count > (allowed < 0 ? SubscriptionSettings.DEFAULT_RETRIES : allowed),
                            asked < 0 ? Consumption.GIVE_UP : levels.millis(level),
                            properties(level, origin),
                            properties(0, origin));
                })
                .map(Responses.success(head));
    }

    /** A consumer sends the message itself when it could not send it back, and an orderly one when it has given up. */
    Future<Appended> receive(SendRequest send, Batch batch, Dialect client, long nowMs) {
        return retries.fail(send.topic().substring(GroupTopics.RETRY_PREFIX.length()), batch, message -> {
            int count = message.attempts();
            boolean givesUp = client.countsLastFailure() ? count > send.maxAttempts() : count >= send.maxAttempts();
            long waitMs = givesUp ? Consumption.GIVE_UP : Math.max(0, send.dueMs() - nowMs);
            return new RetryService.Failure(count, givesUp, waitMs, Map.of(), Delay.ofRetry(-1));
        });
    }

    private static Map<String, String> properties(int level, String origin) {
        Map<String, String> properties = new HashMap<>(Delay.ofRetry(level));
        properties.put(ORIGIN_ID, origin);
        return properties;
    }
}
