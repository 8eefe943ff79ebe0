package io.sluice.admin.http;

import io.sluice.model.ErrorCode;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Bounds the memory that requests hold. One that does not fit waits for a while, and smaller ones may pass it, so that
 * a few slow clients with large bodies do not stop the rest. It belongs to one event loop.
 */
public final class Budget {
    static final int MAX_WAITING = 256;

    private final Vertx vertx;
    private final long totalBytes;
    private final long maxWaitMs;
    private final Set<Claim> waiting = new LinkedHashSet<>();
    private long freeBytes;

    public Budget(Vertx vertx, long totalBytes, long maxWaitMs) {
        this.vertx = vertx;
        this.totalBytes = totalBytes;
        this.freeBytes = totalBytes;
        this.maxWaitMs = maxWaitMs;
    }

    /** Fails with {@code UNAVAILABLE} if there is no room in time. A claim larger than the budget takes all of it. */
    public Future<Claim> claim(long bytes) {
        Claim claim = new Claim(Math.min(bytes, totalBytes));
        if (claim.bytes <= freeBytes) {
            claim.grant();
        } else if (waiting.size() >= MAX_WAITING) {
            claim.refuse(MAX_WAITING + " wait already");
        } else {
            waiting.add(claim);
            long timer = vertx.setTimer(maxWaitMs, expired -> claim.refuse("this one has waited " + maxWaitMs + " ms"));
            claim.granted.future().onComplete(done -> vertx.cancelTimer(timer));
        }
        return claim.granted.future();
    }

    public final class Claim {
        private final Promise<Claim> granted = Promise.promise();
        private long bytes;

        private Claim(long bytes) {
            this.bytes = bytes;
        }

        /** Gives back what turned out not to be needed. */
        public void shrinkTo(long neededBytes) {
            long kept = Math.min(bytes, neededBytes);
            freeBytes += bytes - kept;
            bytes = kept;
            for (Claim next : List.copyOf(waiting)) {
                if (next.bytes <= freeBytes && waiting.remove(next)) {
                    next.grant();
                }
            }
        }

        public void release() {
            shrinkTo(0);
        }

        private void grant() {
            freeBytes -= bytes;
            granted.complete(this);
        }

        private void refuse(String why) {
            waiting.remove(this);
            granted.tryFail(ErrorCode.UNAVAILABLE.exception(
                    "The node has too many HTTP requests in flight, and " + why + ". Try again."));
        }
    }
}
