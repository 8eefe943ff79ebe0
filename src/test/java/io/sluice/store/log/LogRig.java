package io.sluice.store.log;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.heap.HeapLimit;
import io.sluice.model.Attributes;
import io.sluice.store.archive.ArchiveOptions;
import io.sluice.store.archive.ObjectStore;
import io.sluice.store.format.Damage;
import io.sluice.store.format.Held;
import io.sluice.store.format.LogDirectory;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.QueueKey;
import io.sluice.store.state.Mutation;
import io.sluice.testing.Batches;
import io.sluice.testing.SimulatedDisk;
import io.sluice.thread.BrokerClock;
import io.sluice.wire.OffsetRange;
import io.sluice.wire.batch.BatchBuilder;
import io.sluice.wire.batch.Sequence;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.TreeSet;

/** The real commit log on a simulated disk, with a clock that moves when told to, and tiny segments. */
final class LogRig {
    static final Path DIRECTORY = Path.of("/commitlog");
    static final QueueKey ORDERS = new QueueKey(1, 0);
    static final QueueKey PAYMENTS = new QueueKey(2, 0);
    static final List<QueueKey> QUEUES = List.of(ORDERS, new QueueKey(1, 1), PAYMENTS);

    static final InetSocketAddress SENDER = new InetSocketAddress(InetAddress.getLoopbackAddress(), 4711);

    final SimulatedDisk disk;
    final List<Damage> damage = new ArrayList<>();
    boolean syncBeforeAck = true;
    int segmentBytes = 2000;
    int indexBytes = HeapLimit.SEGMENT_INDEX.ceiling();
    long reserveBytes;
    ObjectStore shared;
    int objectBytes = 3000;
    Timers.Destinations destinations = queue -> queue;
    long nowMs = 1_700_000_000_000L;

    /** How far the system clock is ahead of the true time. */
    long clockErrorMs;

    CommitLog log;

    LogRig(long seed) {
        disk = new SimulatedDisk(seed);
    }

    LogRig open() throws IOException {
        LogOptions options = new LogOptions(
                syncBeforeAck,
                segmentBytes,
                indexBytes,
                reserveBytes,
                1500,
                new BrokerClock.Source(() -> nowMs + clockErrorMs, () -> nowMs),
                Replication.NONE,
                new ArchiveOptions(shared, List::of, Runnable::run, objectBytes));
        log = CommitLog.open(directory(), options, () -> QUEUES, queue -> {});
        return this;
    }

    LogDirectory directory() throws IOException {
        return LogDirectory.openOrCreate(disk, DIRECTORY, damage::add);
    }

    void reopen() throws IOException {
        log.close();
        open();
    }

    /** The process dies now, and the disk waits for the next one. */
    void kill() throws IOException {
        disk.crashAfter(0);
        if (log != null) {
            log.close();
            log = null;
        }
        disk.restartProcess();
    }

    static Write.Append append(QueueKey queue, Sequence sequence, List<String> bodies) {
        return new Write.Append(queue, sequence, Batches.of(bodies), SENDER);
    }

    Write.Append send(QueueKey queue, String... bodies) {
        return write(append(queue, Sequence.NONE, List.of(bodies)));
    }

    Write.Append sendKeyed(QueueKey queue, List<String> keys) {
        BatchBuilder builder = new BatchBuilder();
        keys.forEach(key -> builder.add(new Attributes("id-" + key, 0, null, key, Map.of(), 0, 0), new byte[0]));
        return write(new Write.Append(queue, Sequence.NONE, builder.build(Batches.HEAP), SENDER));
    }

    Write.Update update(Mutation mutation) {
        return write(new Write.Update(mutation));
    }

    <W extends Write> W write(W write) {
        log.writer().add(write);
        log.writer().commit();
        return write;
    }

    void maintain(RetentionPolicy policy) throws IOException {
        do {
            log.maintain(policy, destinations, this::writeAll);
        } while (log.archive(policy, this::writeAll));
    }

    /** Fires every timer that is due. */
    void fire() throws IOException {
        long waitMs = 0;
        while (waitMs == 0) {
            waitMs = log.timers().fire(destinations, this::writeAll);
        }
    }

    void writeAll(List<? extends Write> writes) {
        writes.forEach(log.writer()::add);
        log.writer().commit();
    }

    /** The bodies of the queue's held messages, by offset. */
    NavigableMap<Long, String> held(QueueKey queue) throws IOException {
        NavigableMap<Long, String> bodies = new TreeMap<>();
        for (Held held : log.held().find(new HeldMessages.Selection(queue, null, 0, Long.MAX_VALUE, null), 1000)) {
            bodies.put(
                    held.key().offset(),
                    Batches.bodies(log.held().read(held).batch()).get(0));
        }
        return bodies;
    }

    HeldMessages.Round release(QueueKey queue, Long... offsets) throws IOException {
        return log.held()
                .release(
                        new HeldMessages.Selection(queue, null, 0, Long.MAX_VALUE, new TreeSet<>(List.of(offsets))),
                        null,
                        this::writeAll);
    }

    OffsetRange range(QueueKey queue) {
        return log.state().queues().range(queue);
    }

    /** Every retained message by its offset, read as a consumer would: from memory where that can be done. */
    NavigableMap<Long, String> readAll(QueueKey queue) throws IOException {
        NavigableMap<Long, String> messages = new TreeMap<>();
        for (long offset = 0; offset < range(queue).max(); ) {
            Read read = new Read(queue, offset, 5, 700);
            Fetched recent = log.reader().readRecent(read);
            try (Fetched fetched = recent != null ? recent : log.reader().read(read)) {
                for (LogRecord record : fetched.batches()) {
                    assertThat(record.queue()).isEqualTo(queue);
                    long at = record.firstOffset();
                    for (String body : Batches.bodies(record.batch())) {
                        assertThat(messages.put(at++, body)).isNull();
                    }
                }
                assertThat(fetched.nextOffset()).isGreaterThan(offset);
                offset = fetched.nextOffset();
            }
        }
        return messages;
    }

    List<String> bodies(QueueKey queue) throws IOException {
        return List.copyOf(readAll(queue).values());
    }

    List<Path> files(String suffix) {
        return disk.files().stream()
                .filter(file -> file.toString().endsWith(suffix))
                .toList();
    }
}
