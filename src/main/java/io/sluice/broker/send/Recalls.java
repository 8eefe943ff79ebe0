package io.sluice.broker.send;

import io.sluice.broker.fetch.Fetcher;
import io.sluice.broker.topic.OpenTopic;
import io.sluice.broker.write.Writes;
import io.sluice.model.ErrorCode;
import io.sluice.model.SendFailure;
import io.sluice.model.SluiceException;
import io.sluice.model.Text;
import io.sluice.store.Store;
import io.sluice.store.log.Write;
import io.sluice.store.state.RecallMutation.Recall;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Recalls delayed messages for one client, on its event loop. Every protocol's recalls come through here.
 *
 * @param inOrder makes the client's later requests wait for a look at the disk, which bounds how many it can start
 */
public record Recalls(Store store, Writes writes, Fetcher fetcher, UnaryOperator<Future<Boolean>> inOrder) {
    private static final int MAX_ID_LENGTH = 128;

    /**
     * Has every copy of that delayed message dropped when it comes due, or fails if there is none. It never throws.
     *
     * @param user null if access is not controlled
     */
    public Future<Void> recall(OpenTopic topic, String messageId, long dueMs, @Nullable String user) {
        if (messageId.isEmpty() || messageId.length() > MAX_ID_LENGTH) {
            return Future.failedFuture(ErrorCode.INVALID_REQUEST.exception(
                    "A recall names an id of 1 to " + MAX_ID_LENGTH + " characters."));
        }
        Recall recall = new Recall(dueMs, topic.id(), messageId, Objects.requireNonNullElse(user, ""));
        return inOrder.apply(fetcher.onWorker(() -> store.records().hasDelayed(topic.id(), dueMs, messageId)))
                .compose(found -> found || store.recalls().has(recall)
                        ? writes.submit(new Write.Update(recall), 0)
                        : Future.failedFuture(notFound(recall)))
                .recover(failure -> Future.failedFuture(asRecallFailure(failure)))
                .mapEmpty();
    }

    private SluiceException notFound(Recall recall) {
        Instant due = Instant.ofEpochMilli(recall.dueMs());
        return recall.dueMs() <= store.clock().millis()
                ? ErrorCode.TOO_LATE.exception("Not recalled: the message came due at " + due + ".")
                : ErrorCode.NO_SUCH_MESSAGE.exception("""
                        Not recalled: the topic has no delayed message %s on this broker that is due at %s. \
                        Use the id, broker and due time of its receipt.\
                        """.formatted(Text.quote(recall.messageId()), due));
    }

    /** "Not stored" would seem to be about the message. */
    private static Throwable asRecallFailure(Throwable failure) {
        return failure instanceof SendFailure refusal && refusal.outcome() == SendFailure.Outcome.NOT_STORED
                ? new SluiceException(refusal.code(), "Not recalled: " + refusal.reason())
                : failure;
    }
}
