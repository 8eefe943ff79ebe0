package io.sluice.protocol.remoting;

import io.sluice.broker.Session;
import io.sluice.broker.retry.Copy;
import io.sluice.broker.retry.Failures;
import io.sluice.broker.retry.RetryDecision;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupTopics;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.SubscriptionSettings;
import io.sluice.protocol.remoting.codec.Delay;
import io.sluice.protocol.remoting.codec.DelayLevels;
import io.sluice.protocol.remoting.codec.Dialect;
import io.sluice.protocol.remoting.codec.Header;
import io.sluice.protocol.remoting.codec.MessageWriter;
import io.sluice.protocol.remoting.codec.Responses;
import io.sluice.protocol.remoting.codec.SendRequest;
import io.sluice.store.log.Write;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.batch.BatchCursor;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;
import java.util.HashMap;
import java.util.Map;

/**
 * A RocketMQ consumer's failed messages. What operators have set for the subscription beats what the client asks for.
 */
record RetryHandler(Session session, DelayLevels levels, MessageWriter.Host host) {
    /** The level of the first retry, when the consumer names none. */
    private static final int FIRST_LEVEL = 3;

    private static final String NO_REASON = "A RocketMQ consumer could not handle it.";
    /** The offset id of the first delivery. */
    private static final String ORIGIN_ID = "ORIGIN_MESSAGE_ID";

    Future<Frame> sendBack(Frame request) {
        Header header = new Header(request.fields());
        Group group = session.groups().get(header.text("group"));
        long position = header.number("offset");
        int asked = header.integer("delayLevel", 0);
        int allowed = header.integer("maxReconsumeTimes", -1);
        Failures.Judge judge = (message, topicId) -> {
            int count = message.attempts() + 1;
            boolean givesUp = count > (allowed < 0 ? SubscriptionSettings.DEFAULT_RETRIES : allowed);
            int level = levels.effective(asked > 0 ? asked : FIRST_LEVEL + (long) message.attempts());
            RetryDecision verdict = asked < 0
                    ? new RetryDecision(count, -1, NO_REASON)
                    : verdict(group, topicId, count, givesUp, levels.millis(level));
            Map<String, String> properties = new HashMap<>(Delay.ofRetry(verdict.givesUp() ? 0 : level));
            properties.put(ORIGIN_ID, message.properties().getOrDefault(ORIGIN_ID, host.offsetId(position)));
            return verdict.setting(properties);
        };
        return session.failures()
                .sendBack(group.id(), position, session.visitor(), judge)
                .map(Responses.success(request));
    }

    /** A consumer sends the message itself when it could not send it back, and an orderly one when it has given up. */
    Future<Write.Append> receive(SendRequest send, Batch batch, Dialect client) {
        Group group = session.groups().get(send.topic().substring(GroupTopics.RETRY_PREFIX.length()));
        BatchCursor only = batch.cursor();
        if (batch.count() != 1 || !only.next()) {
            throw new SluiceException(ErrorCode.INVALID_MESSAGE, "A retry topic takes no batches.");
        }
        Copy copy = new Copy(
                only.attributes(),
                only.storedBody(),
                only.bodyCompression(),
                session.connection().remoteAddress());

        int count = copy.attributes().attempts();
        boolean givesUp = client.countsLastFailure() ? count > send.maxAttempts() : count >= send.maxAttempts();
        long waitMs = send.dueMs() == 0
                ? 0
                : Math.max(0, send.dueMs() - session.fetcher().nowMs());
        return session.failures().receive(group.id(), copy, (message, topicId) -> {
            RetryDecision verdict =
                    givesUp ? new RetryDecision(count, -1, NO_REASON) : verdict(group, topicId, count, false, waitMs);
            return verdict.givesUp() ? verdict.setting(Delay.ofRetry(-1)) : verdict;
        });
    }

    private RetryDecision verdict(Group group, long topicId, int count, boolean givesUp, long waitMs) {
        SubscriptionSettings settings = session.groups().settings(group, topicId);
        if (settings.retries() == null ? givesUp : !settings.retriesAfter(count)) {
            return new RetryDecision(count, -1, NO_REASON);
        }
        boolean ownBackoff = settings.backoffMs() != null || settings.maxBackoffMs() != null;
        return new RetryDecision(count, ownBackoff ? settings.backoffAfter(count) : waitMs, NO_REASON);
    }
}
