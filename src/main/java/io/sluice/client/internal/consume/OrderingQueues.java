package io.sluice.client.internal.consume;

import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Holds messages back to keep their order, or because their queue is paused. A queue's messages go out in the order of
 * their offsets, so what has been handled is always a prefix of it, and a hand-over repeats nothing. Thread-safe.
 */
final class OrderingQueues {
    /** The unanswered messages of one key, or of the whole queue. All are in one call of the handler. */
    private static final class Busy {
        final Object call;
        int count;

        Busy(Object call) {
            this.call = call;
        }
    }

    private static final class QueueOrder {
        final Queue<StreamedDelivery> waiting = new PriorityQueue<>(
                Comparator.comparingLong(message -> message.mark().offset()));
        final Map<Object, Busy> busy = new HashMap<>();
        int pendingRetries;
    }

    /** By the queue's progress, which outlives a connection. */
    private final Map<QueueProgress, QueueOrder> orders = new HashMap<>();

    private final Set<QueueOrder> toCheck = new LinkedHashSet<>();
    private volatile boolean empty = true;
    private volatile long waitingBytes;

    long waitingBytes() {
        return waitingBytes;
    }

    /** Returns whether a new message may go out now, in this call. If not, it comes from {@link #poll} later. */
    boolean admit(StreamedDelivery message, EffectiveConfig config, Object call) {
        if (empty && !config.isOrdered() && !message.isPaused()) {
            return true;
        }
        synchronized (this) {
            QueueOrder order = orderOf(message);
            boolean admitted = order.waiting.isEmpty() && mayGo(order, message, config, call);
            if (admitted) {
                occupy(order, message, config, call);
                dropIfIdle(message.progress(), order);
            } else {
                park(order, message.putAside(0));
            }
            return admitted;
        }
    }

    @Nullable
    StreamedDelivery poll(EffectiveConfig config, Object call) {
        if (empty) {
            return null;
        }
        synchronized (this) {
            while (!toCheck.isEmpty()) {
                QueueOrder order = toCheck.iterator().next();
                toCheck.remove(order);
                StreamedDelivery next = next(order, config, call);
                if (next != null) {
                    toCheck.add(order); // behind the other queues
                    return next;
                }
            }
            return null;
        }
    }

    /** The message has been answered, so the next of its key may go. */
    synchronized void vacate(StreamedDelivery message, Object key) {
        QueueOrder order = orderOf(message);
        order.busy.computeIfPresent(key, (same, busy) -> --busy.count == 0 ? null : busy);
        toCheck.add(order);
        dropIfIdle(message.progress(), order);
    }

    /** Puts a failed message back in its place. Its queue waits until the result is run. */
    synchronized Runnable putBack(StreamedDelivery again) {
        QueueOrder order = orderOf(again);
        park(order, again);
        order.pendingRetries++;
        return () -> {
            synchronized (this) {
                order.pendingRetries--;
                toCheck.add(order);
            }
        };
    }

    /** The queue may pass to another member now, so what waits must not go out until it is granted again. */
    synchronized void interrupt(QueueProgress progress) {
        QueueOrder order = orders.get(progress);
        if (order != null && !order.waiting.isEmpty()) {
            progress.rewindTo(order.waiting.element().mark().offset());
            order.waiting.forEach(message -> addBytes(-message.heapBytes()));
            order.waiting.clear();
            dropIfIdle(progress, order);
        }
    }

    /** For when the config has changed, or a queue has been given up. */
    synchronized void recheck() {
        toCheck.addAll(orders.values());
    }

    private @Nullable StreamedDelivery next(QueueOrder order, EffectiveConfig config, Object call) {
        for (StreamedDelivery first = order.waiting.peek(); first != null; first = order.waiting.peek()) {
            if (first.isWanted() && !mayGo(order, first, config, call)) {
                return null;
            }
            order.waiting.remove();
            addBytes(-first.heapBytes());
            boolean taken = first.redeliver();
            if (taken) {
                occupy(order, first, config, call);
            }
            dropIfIdle(first.progress(), order);
            if (taken) {
                return first;
            }
        }
        return null;
    }

    private static boolean mayGo(QueueOrder order, StreamedDelivery message, EffectiveConfig config, Object call) {
        Object key = config.isOrdered() ? config.order().keyOf(message.attributes()) : null;
        Busy busy = key == null ? null : order.busy.get(key);
        return order.pendingRetries == 0 && !message.isPaused() && (busy == null || busy.call.equals(call));
    }

    private static void occupy(QueueOrder order, StreamedDelivery message, EffectiveConfig config, Object call) {
        Object key = config.isOrdered() ? config.order().keyOf(message.attributes()) : null;
        if (key != null) {
            order.busy.computeIfAbsent(key, first -> new Busy(call)).count++;
            message.occupy(key);
        }
    }

    private void park(QueueOrder order, StreamedDelivery message) {
        order.waiting.add(message);
        addBytes(message.heapBytes());
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // it is written under the lock
    private void addBytes(long bytes) {
        waitingBytes += bytes;
    }

    private QueueOrder orderOf(StreamedDelivery message) {
        empty = false;
        return orders.computeIfAbsent(message.progress(), first -> new QueueOrder());
    }

    private void dropIfIdle(QueueProgress progress, QueueOrder order) {
        if (order.waiting.isEmpty() && order.busy.isEmpty()) {
            orders.remove(progress);
            toCheck.remove(order);
            empty = orders.isEmpty();
        }
    }
}
