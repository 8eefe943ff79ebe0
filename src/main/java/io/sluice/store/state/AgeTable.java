package io.sluice.store.state;

import io.netty.buffer.ByteBuf;
import io.sluice.thread.BrokerClock;
import io.sluice.wire.Bytes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * How old each part of the log is, by the {@link BrokerClock}'s running time. Retention goes by this and not by store
 * times, so no clock can make a record expire early, or hold up those behind it. Any thread may use it.
 *
 * <p>It is a list of checkpoints, each saying that the log had reached a position by some time. A checkpoint that is
 * lost only makes records seem younger.
 */
public final class AgeTable {
    private static final int MAX_CHECKPOINTS = 4096;

    /** Checkpoints are thinned out until they are this fraction of their age apart. */
    private static final int PRECISION = 64;

    private record Checkpoint(long position, long runningMs) {}

    /** Both fields rise. */
    private List<Checkpoint> checkpoints = new ArrayList<>();

    AgeTable() {}

    /** Notes that everything before the position had been written by then. */
    public synchronized void note(long position, long runningMs) {
        if (!checkpoints.isEmpty() && position <= last().position) {
            return;
        }
        while (!checkpoints.isEmpty() && last().runningMs >= runningMs) {
            checkpoints.remove(checkpoints.size() - 1);
        }
        checkpoints.add(new Checkpoint(position, runningMs));
        if (checkpoints.size() > MAX_CHECKPOINTS) {
            thin();
        }
    }

    /** Everything below the result was written before that running time. */
    public synchronized long positionAt(long runningMs) {
        int found = Collections.binarySearch(
                checkpoints, new Checkpoint(0, runningMs), Comparator.comparingLong(Checkpoint::runningMs));
        int later = found >= 0 ? found : -found - 1;
        return later == 0 ? 0 : checkpoints.get(later - 1).position;
    }

    /** A running time by which everything before the position had been written; {@code nowMs} if none is known. */
    public synchronized long timeAt(long position, long nowMs) {
        return checkpoints.stream()
                .filter(each -> each.position >= position)
                .mapToLong(Checkpoint::runningMs)
                .findFirst()
                .orElse(nowMs);
    }

    /** The time of the last checkpoint; 0 if there is none. */
    public synchronized long latestMs() {
        return checkpoints.isEmpty() ? 0 : last().runningMs;
    }

    public synchronized void forgetBefore(long position) {
        checkpoints.removeIf(checkpoint -> checkpoint.position < position);
    }

    synchronized void write(ByteBuf out) {
        thin();
        Bytes.writeList(
                out,
                checkpoints,
                (checkpoint, to) -> Tables.writeNumbers(to, checkpoint.position, checkpoint.runningMs));
    }

    synchronized void read(ByteBuf in) {
        checkpoints.addAll(Bytes.readList(
                in, Integer.MAX_VALUE, from -> new Checkpoint(Bytes.readVarlong(from), Bytes.readVarlong(from))));
    }

    private Checkpoint last() {
        return checkpoints.get(checkpoints.size() - 1);
    }

    /** The records of a checkpoint that is dropped take the time of the next. */
    private void thin() {
        List<Checkpoint> kept = new ArrayList<>();
        for (int i = 0; i < checkpoints.size(); i++) {
            Checkpoint next = checkpoints.get(Math.min(i + 1, checkpoints.size() - 1));
            if (kept.isEmpty()
                    || next.runningMs - kept.get(kept.size() - 1).runningMs
                            > (latestMs() - next.runningMs) / PRECISION) {
                kept.add(checkpoints.get(i));
            }
        }
        checkpoints = kept;
    }
}
