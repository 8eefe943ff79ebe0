package io.sluice.rocketmq;

import io.sluice.broker.group.Groups;
import io.sluice.broker.retry.Copy;
import io.sluice.broker.retry.Failures;
import io.sluice.broker.retry.Verdict;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupTopics;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.SubscriptionSettings;
import io.sluice.rocketmq.codec.DelayLevels;
import io.sluice.rocketmq.codec.Header;
import io.sluice.rocketmq.codec.Responses;
import io.sluice.rocketmq.codec.SendRequest;
import io.sluice.security.Visitor;
import io.sluice.store.log.Write;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.batch.BatchCursor;
import io.sluice.wire.frame.Connection;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;

/**
 * A RocketMQ consumer's failed messages. What operators have set for the subscription beats what the client asks for.
 */
record RetryHandler(Connection connection, Visitor visitor, Groups groups, Failures failures) {
    /** The level of the first retry, when the consumer names none. */
    private static final int FIRST_LEVEL = 3;

    private static final int VERSION_5 = 413;
    private static final String NO_REASON = "A RocketMQ consumer could not handle it.";

    Future<Frame> sendBack(Frame request) {
        Header header = new Header(request.fields());
        Group group = groups.get(header.text("group"));
        int level = header.integer("delayLevel", 0);
        int allowed = header.integer("maxReconsumeTimes", -1);
        Failures.Judge judge = (message, topicId) -> {
            int count = message.attempts() + 1;
            boolean givesUp = count > (allowed < 0 ? SubscriptionSettings.DEFAULT_RETRIES : allowed);
            long waitMs = DelayLevels.millis(level > 0 ? level : FIRST_LEVEL + (long) message.attempts());
            return level < 0 ? new Verdict(count, -1, NO_REASON) : verdict(group, topicId, count, givesUp, waitMs);
        };
        return failures.sendBack(group, header.number("offset"), visitor, judge).map(Responses.success(request));
    }

    /** A consumer sends the message itself when it could not send it back, and an orderly one when it has given up. */
    Future<Write.Append> receive(SendRequest send, Batch batch, int clientVersion) {
        Group group = groups.get(send.topic().substring(GroupTopics.RETRY_PREFIX.length()));
        BatchCursor only = batch.cursor();
        if (batch.count() != 1 || !only.next()) {
            throw new SluiceException(ErrorCode.INVALID_MESSAGE, "A retry topic takes no batches.");
        }
        Copy copy = new Copy(only.attributes(), only.storedBody(), only.bodyCompression(), connection.remoteAddress());
        // Before version 5, an orderly consumer does not count its last failure.
        int count = copy.attributes().attempts();
        boolean givesUp = clientVersion < VERSION_5 ? count >= send.maxAttempts() : count > send.maxAttempts();
        long waitMs = send.dueMs() == 0 ? 0 : Math.max(0, send.dueMs() - System.currentTimeMillis());
        return failures.receive(
                group,
                copy,
                (message, topicId) ->
                        givesUp ? new Verdict(count, -1, NO_REASON) : verdict(group, topicId, count, false, waitMs));
    }

    private Verdict verdict(Group group, long topicId, int count, boolean givesUp, long waitMs) {
        SubscriptionSettings settings = groups.settings(group, topicId);
        if (settings.retries() == null ? givesUp : !settings.retriesAfter(count)) {
            return new Verdict(count, -1, NO_REASON);
        }
        boolean ownBackoff = settings.backoffMs() != null || settings.maxBackoffMs() != null;
        return new Verdict(count, ownBackoff ? settings.backoffAfter(count) : waitMs, NO_REASON);
    }
}
