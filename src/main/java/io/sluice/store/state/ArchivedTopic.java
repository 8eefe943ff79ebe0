package io.sluice.store.state;

import io.netty.buffer.ByteBuf;
import io.sluice.store.format.ObjectName;
import io.sluice.wire.Bytes;
import java.util.ArrayList;
import java.util.List;

/**
 * What a topic has in the archive. It does not grow with the number of objects: those describe themselves, and their
 * names follow from their numbers.
 *
 * @param first the number of its oldest object
 * @param next the number after that of its newest
 * @param position all its retained batches before this position of the log are in them
 * @param totalBytes of the batches in them, and in those that have expired
 * @param latestTimeMs the latest store time in them
 * @param writtenByMs the running time by which the log had reached {@code position}
 * @param runs who uploaded them, with one entry for each change of that
 */
public record ArchivedTopic(
        long first,
        long next,
        long position,
        long totalBytes,
        long expiredBytes,
        long latestTimeMs,
        long writtenByMs,
        List<Run> runs) {
    public static final ArchivedTopic NONE = new ArchivedTopic(0, 0, 0, 0, 0, Long.MIN_VALUE, 0, List.of());

    public record Run(long from, ObjectName.Uploader uploader) {}

    static ArchivedTopic read(ByteBuf in) {
        return new ArchivedTopic(
                Bytes.readVarlong(in),
                Bytes.readVarlong(in),
                Bytes.readVarlong(in),
                Bytes.readVarlong(in),
                Bytes.readVarlong(in),
                in.readLong(),
                in.readLong(),
                Bytes.readList(
                        in,
                        Integer.MAX_VALUE,
                        from -> new Run(
                                Bytes.readVarlong(from),
                                new ObjectName.Uploader(
                                        from.readLong(), Bytes.readCount(from), Bytes.readCount(from)))));
    }

    void write(ByteBuf out) {
        Tables.writeNumbers(out, first, next, position, totalBytes, expiredBytes);
        out.writeLong(latestTimeMs).writeLong(writtenByMs);
        Bytes.writeList(out, runs, (run, to) -> {
            Tables.writeNumber(run.from, to);
            Tables.writeNumbers(to.writeLong(run.uploader.lineage()), run.uploader.epoch(), run.uploader.attempt());
        });
    }

    public boolean isEmpty() {
        return first == next;
    }

    public long objects() {
        return next - first;
    }

    public long bytes() {
        return totalBytes - expiredBytes;
    }

    public ObjectName nameOf(long topicId, long number) {
        int run = runs.size() - 1;
        while (runs.get(run).from > number) {
            run--;
        }
        return new ObjectName(topicId, number, runs.get(run).uploader);
    }

    public boolean has(ObjectName name) {
        return name.number() >= first
                && name.number() < next
                && nameOf(name.topicId(), name.number()).equals(name);
    }

    /** With one more object, which ends at that position. */
    public ArchivedTopic plus(ObjectName name, long end, long bytes, long timeMs, long endedByMs) {
        List<Run> all = new ArrayList<>(runs);
        if (all.isEmpty() || !all.get(all.size() - 1).uploader.equals(name.uploader())) {
            all.add(new Run(name.number(), name.uploader()));
        }
        return new ArchivedTopic(
                isEmpty() ? name.number() : first,
                name.number() + 1,
                end,
                totalBytes + bytes,
                expiredBytes,
                Math.max(latestTimeMs, timeMs),
                endedByMs,
                List.copyOf(all));
    }

    /** Without the objects before that number, which had so many bytes. */
    public ArchivedTopic from(long number, long bytesBefore) {
        int dropped =
                (int) runs.stream().skip(1).filter(run -> run.from <= number).count();
        return new ArchivedTopic(
                number,
                next,
                position,
                totalBytes,
                bytesBefore,
                latestTimeMs,
                writtenByMs,
                List.copyOf(runs.subList(dropped, runs.size())));
    }
}
