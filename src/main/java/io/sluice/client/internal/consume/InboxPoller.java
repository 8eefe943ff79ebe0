package io.sluice.client.internal.consume;

import io.sluice.client.internal.loop.Loop;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Polls an inbox for threads that block. It does not prefetch, so it holds no message that nobody has seen. */
public final class InboxPoller {
    private final Loop loop;
    private final Inbox inbox;
    private final ConsumerMember member;
    private final Semaphore changes = new Semaphore(0);

    public InboxPoller(ConsumerMembers members, SubscriptionSpec spec) {
        this.loop = members.loop();
        this.inbox = new Inbox(loop, spec, this::signal);
        this.member = members.newMember(inbox, false, () -> false);
        loop.execute(member::join);
    }

    /** Returns null if nothing came in time. */
    public @Nullable DeliveryAttempt receive(long timeoutNs) throws InterruptedException {
        long startNs = System.nanoTime();
        do {
            DeliveryAttempt delivery = poll();
            if (delivery != null || inbox.hasEnded()) {
                signal(); // another thread may be waiting too
                return delivery != null ? delivery : throwEnded();
            }
            inbox.want(1);
        } while (changes.tryAcquire(timeoutNs - (System.nanoTime() - startNs), TimeUnit.NANOSECONDS));
        return null;
    }

    /** From any thread. Completes when what was acknowledged is committed. */
    public Future<Void> close() {
        inbox.endAndSignal(null);
        Promise<Void> left = Promise.promise();
        loop.execute(() -> member.leave().onComplete(left));
        return left.future();
    }

    private synchronized @Nullable DeliveryAttempt poll() {
        return inbox.poll();
    }

    private void signal() {
        if (changes.availablePermits() == 0) {
            changes.release();
        }
    }

    private DeliveryAttempt throwEnded() {
        Throwable failure = inbox.failure();
        throw failure == null
                ? ErrorCode.CLOSED.exception("The receiver, or its client, has been closed.")
                : SluiceException.from(failure);
    }
}
