package io.sluice.broker.gateway;

import io.sluice.broker.api.BrokerLink;
import io.sluice.broker.api.CallerContext;
import io.sluice.cluster.MasterRetry;
import io.sluice.cluster.NotMasterException;
import io.sluice.model.SendFailure;
import io.sluice.model.Text;
import io.sluice.thread.MonotonicClock;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One client's sends to one broker, which keep their order when its master changes. They are pipelined only on a link
 * whose master has shown that it serves. After a refusal, and on a new link, they go one at a time. For one event loop.
 */
final class OrderedSends {
    /** With more than this waiting, the client's sends are not read. */
    private static final long MAX_WAITING_BYTES = 4 << 20;

    private final class Send<T> {
        private final long number = ++lastNumber;
        private final int sizeBytes;
        private final Function<BrokerLink, Future<T>> call;
        private final Promise<T> result = Promise.promise();
        private long waitingSinceMs;

        Send(int sizeBytes, Function<BrokerLink, Future<T>> call) {
            this.sizeBytes = sizeBytes;
            this.call = call;
        }

        void enqueue() {
            waitingSinceMs();
            waiting.put(number, this);
            count(sizeBytes);
        }

        void start(@Nullable BrokerLink link) {
            inFlight++;
            Future<T> sent = link == null
                    ? Future.failedFuture(SendFailure.notStored(NotMasterException.of(Text.quote(broker))))
                    : Future.succeededFuture(link).compose(call);
            sent.onComplete((stored, failure) -> {
                inFlight--;
                if (failure != null && retry.isWorthRetrying(broker, failure, waitingSinceMs())) {
                    serving = null;
                    enqueue();
                    rest();
                } else {
                    // An answer from before a refusal shows nothing about now.
                    serving = failure == null && inFlight == 0 ? link : serving;
                    result.complete(stored, failure);
                    advance();
                }
            });
        }

        long waitingSinceMs() {
            if (waitingSinceMs == 0) {
                waitingSinceMs = MonotonicClock.nowMs();
            }
            return waitingSinceMs;
        }
    }

    private final String broker;
    private final Supplier<@Nullable BrokerLink> current;
    private final MasterRetry retry;
    private final CallerContext caller;
    private final NavigableMap<Long, Send<?>> waiting = new TreeMap<>();
    private @Nullable BrokerLink serving;
    private long lastNumber;
    private long waitingBytes;
    private int inFlight;
    private boolean isResting;
    private boolean isAdvancing;

    /** {@code current} gives the link to the present master, or null if there is none. */
    OrderedSends(String broker, Supplier<@Nullable BrokerLink> current, MasterRetry retry, CallerContext caller) {
        this.caller = caller;
        this.broker = broker;
        this.current = current;
        this.retry = retry;
    }

    /** Lets go of a link that has closed, and so of its master. */
    void forgetLink() {
        serving = null;
    }

    <T> Future<T> send(int sizeBytes, Function<BrokerLink, Future<T>> call) {
        Send<T> send = new Send<>(sizeBytes, call);
        BrokerLink link = current.get();
        if (waiting.isEmpty() && mayStartOn(link)) {
            send.start(link);
        } else {
            send.enqueue();
        }
        return send.result.future();
    }

    private boolean mayStartOn(@Nullable BrokerLink link) {
        return inFlight == 0 || (link != null && link.equals(serving));
    }

    private void advance() {
        if (isAdvancing) {
            return;
        }
        isAdvancing = true;
        try {
            while (!waiting.isEmpty() && !isResting) {
                BrokerLink link = current.get();
                if (!mayStartOn(link)) {
                    return;
                }
                Send<?> first = waiting.pollFirstEntry().getValue();
                first.start(link);
                count(-first.sizeBytes);
            }
        } finally {
            isAdvancing = false;
        }
    }

    private void count(int moreBytes) {
        boolean wasHeld = waitingBytes > MAX_WAITING_BYTES;
        waitingBytes += moreBytes;
        if (!wasHeld && waitingBytes > MAX_WAITING_BYTES) {
            caller.hold();
        } else if (wasHeld && waitingBytes <= MAX_WAITING_BYTES) {
            caller.context().runOnContext(turn -> caller.resume());
        }
    }

    private void rest() {
        if (!isResting) {
            isResting = true;
            retry.vertx().setTimer(MasterRetry.RETRY_MS, rested -> {
                isResting = false;
                advance();
            });
        }
    }
}
