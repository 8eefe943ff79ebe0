package io.sluice.client.internal.produce;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Sends that wait in order for one holder. Those that have finished meanwhile are dropped as they reach the front. */
final class SendQueue {
    private final SendHolder holder;
    private final Deque<PendingSend> sends = new ArrayDeque<>();
    private long sizeBytes;

    SendQueue(SendHolder holder) {
        this.holder = holder;
    }

    void add(PendingSend send) {
        send.holder = holder;
        sends.addLast(send);
        sizeBytes += send.sizeBytes;
    }

    void addFirst(PendingSend send) {
        sends.addFirst(send);
        sizeBytes += send.sizeBytes;
    }

    @Nullable
    PendingSend peek() {
        dropFinished();
        return sends.peekFirst();
    }

    void removeFirst() {
        sizeBytes -= sends.removeFirst().sizeBytes;
    }

    boolean isEmpty() {
        return peek() == null;
    }

    long sizeBytes() {
        return sizeBytes;
    }

    void dropFinished() {
        while (!sends.isEmpty() && sends.getFirst().finished) {
            removeFirst();
        }
    }

    List<PendingSend> takeAll() {
        return take(send -> true);
    }

    List<PendingSend> take(Predicate<PendingSend> wanted) {
        List<PendingSend> all = List.copyOf(sends);
        List<PendingSend> taken = new ArrayList<>();
        sends.clear();
        sizeBytes = 0;
        for (PendingSend send : all) {
            if (send.finished) {
                continue;
            }
            if (wanted.test(send)) {
                taken.add(send);
            } else {
                add(send);
            }
        }
        return taken;
    }
}
