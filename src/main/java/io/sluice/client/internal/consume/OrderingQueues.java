package io.sluice.client.internal.consume;

import io.sluice.model.SubscriptionSettings;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Holds messages back for the sake of their order, or because their queue is paused. A queue's messages go out in the
 * order of their offsets, so what has been handled is always a prefix of it, and a hand-over repeats nothing.
 * Thread-safe.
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

    private static final class Line {
        final Queue<Received> waiting = new PriorityQueue<>(Comparator.comparingLong(Received::offset));
        final Map<Object, Busy> busy = new HashMap<>();
        int pendingRetries;
    }

    /** By the queue's progress, which outlives a connection. */
    private final Map<QueueProgress, Line> lines = new HashMap<>();

    private final Set<Line> worthALook = new LinkedHashSet<>();
    private volatile boolean empty = true;
    private volatile long waitingBytes;

    long waitingBytes() {
        return waitingBytes;
    }

    /** Returns whether a new message may go out now, in this call. If not, it comes from {@link #poll} later. */
    boolean admit(Received message, EffectiveConfig rules, Object call) {
        if (empty && !rules.isOrdered() && !message.isPaused()) {
            return true;
        }
        synchronized (this) {
            Line line = lineOf(message);
            boolean admitted = line.waiting.isEmpty() && mayGo(line, message, rules, call);
            if (admitted) {
                occupy(line, message, rules, call);
                dropIfIdle(message.progress(), line);
            } else {
                park(line, message.putAside(0));
            }
            return admitted;
        }
    }

    @Nullable
    Received poll(EffectiveConfig rules, Object call) {
        if (empty) {
            return null;
        }
        synchronized (this) {
            while (!worthALook.isEmpty()) {
                Line line = worthALook.iterator().next();
                worthALook.remove(line);
                Received next = next(line, rules, call);
                if (next != null) {
                    worthALook.add(line); // behind the other queues
                    return next;
                }
            }
            return null;
        }
    }

    /** The message has been answered, so the next of its key may go. */
    synchronized void vacate(Received message, Object key) {
        Line line = lineOf(message);
        line.busy.computeIfPresent(key, (same, busy) -> --busy.count == 0 ? null : busy);
        worthALook.add(line);
        dropIfIdle(message.progress(), line);
    }

    /** Puts a failed message back in its place. Its queue waits until the result is run. */
    synchronized Runnable putBack(Received again) {
        Line line = lineOf(again);
        park(line, again);
        line.pendingRetries++;
        return () -> {
            synchronized (this) {
                line.pendingRetries--;
                worthALook.add(line);
            }
        };
    }

    /** The queue may pass to another member now, so what waits must not go out until it is granted again. */
    synchronized void interrupt(QueueProgress progress) {
        Line line = lines.get(progress);
        if (line != null && !line.waiting.isEmpty()) {
            progress.rewindTo(line.waiting.element().mark().offset());
            line.waiting.forEach(message -> addBytes(-message.heapBytes()));
            line.waiting.clear();
            dropIfIdle(progress, line);
        }
    }

    /** For when the rules have changed, or a queue has been given up. */
    synchronized void lookAgain() {
        worthALook.addAll(lines.values());
    }

    private @Nullable Received next(Line line, EffectiveConfig rules, Object call) {
        for (Received first = line.waiting.peek(); first != null; first = line.waiting.peek()) {
            if (first.isWanted() && !mayGo(line, first, rules, call)) {
                return null;
            }
            line.waiting.remove();
            addBytes(-first.heapBytes());
            boolean taken = first.retake();
            if (taken) {
                occupy(line, first, rules, call);
            }
            dropIfIdle(first.progress(), line);
            if (taken) {
                return first;
            }
        }
        return null;
    }

    private static boolean mayGo(Line line, Received message, EffectiveConfig rules, Object call) {
        Object key = keyOf(message, rules);
        Busy busy = key == null ? null : line.busy.get(key);
        return line.pendingRetries == 0 && !message.isPaused() && (busy == null || busy.call.equals(call));
    }

    private static void occupy(Line line, Received message, EffectiveConfig rules, Object call) {
        Object key = keyOf(message, rules);
        if (key != null) {
            line.busy.computeIfAbsent(key, first -> new Busy(call)).count++;
            message.occupy(key);
        }
    }

    private static @Nullable Object keyOf(Received message, EffectiveConfig rules) {
        return switch (rules.order()) {
            case NONE -> null;
            case QUEUE -> SubscriptionSettings.Order.QUEUE;
            case KEY -> message.key();
        };
    }

    private void park(Line line, Received message) {
        line.waiting.add(message);
        addBytes(message.heapBytes());
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // it is written under the lock
    private void addBytes(long bytes) {
        waitingBytes += bytes;
    }

    private Line lineOf(Received message) {
        empty = false;
        return lines.computeIfAbsent(message.progress(), first -> new Line());
    }

    private void dropIfIdle(QueueProgress progress, Line line) {
        if (line.waiting.isEmpty() && line.busy.isEmpty()) {
            lines.remove(progress);
            worthALook.remove(line);
            empty = lines.isEmpty();
        }
    }
}
