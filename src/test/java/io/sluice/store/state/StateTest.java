package io.sluice.store.state;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.QueueKey;
import io.sluice.store.format.RecordType;
import io.sluice.testing.Batches;
import io.sluice.wire.batch.Sequence;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class StateTest {
    private static final GroupQueue BILLING = new GroupQueue(1, new QueueKey(1, 0));

    @Property(seed = "1")
    void aHeaderComesBack(@ForAll long position, @ForAll int salt, @ForAll long number, @ForAll boolean ipv6)
            throws IOException {
        InetSocketAddress sender = new InetSocketAddress(InetAddress.getByName(ipv6 ? "::1" : "127.0.0.1"), 65_535);
        Sequence sequence = new Sequence(number | 1, number & Long.MAX_VALUE, 15, false);
        ByteBuf out = Unpooled.buffer().writeZero(3);
        LogRecord.begin(out, RecordType.BATCH, position)
                .stamp(number, salt, position)
                .queue(new QueueKey(number, salt))
                .firstOffset(number / 2)
                .sender(sender, sequence)
                .batch(Batches.of("a", "b"))
                .seal(salt);

        LogRecord read = new LogRecord(out.copy(), 3);

        assertThat(read.hasValidHeader(position, salt) && read.hasValidPayload())
                .isTrue();
        assertThat(read.hasValidHeader(position + 1, salt) || read.hasValidHeader(position, salt + 1))
                .isFalse();
        assertThat(List.of(read.syncedPosition(), read.epoch(), read.storeTimeMs(), read.endOffset()))
                .isEqualTo(List.of(number, salt, position, number / 2 + 2));
        assertThat(List.of(read.queue(), read.sender(), read.sequence(), Batches.bodies(read.batch())))
                .isEqualTo(List.of(new QueueKey(number, salt), sender, sequence, List.of("a", "b")));
    }

    @Property(seed = "2")
    void aSnapshotAndTheRecordsAfterItEqualAllTheRecords(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        LogState whole = LogState.empty();
        LogState resumed = LogState.empty();
        for (int i = 0; i < 60; i++) {
            LogRecord record = randomRecord(random, whole, i * 10_000L);
            whole.apply(record);
            resumed.apply(record);
            if (random.nextInt(8) == 0) {
                ByteBuf snapshot = Unpooled.buffer();
                resumed.writeSnapshot(snapshot);
                resumed = LogState.fromSnapshot(snapshot);
                assertThat(snapshot.isReadable()).isFalse();
            }
            assertThat(view(resumed)).isEqualTo(view(whole));
        }
    }

    @Example
    void aLockPassesToAnotherOnlyOnceItIsReleasedOrAMinuteOld() {
        LogState state = LogState.empty();
        new Mutation.ChangeLocks(List.of(BILLING), "first", true).applyTo(state, new Mutation.Time(0, 0));

        new Mutation.ChangeLocks(List.of(BILLING), "second", false).applyTo(state, new Mutation.Time(0, 1));
        new Mutation.ChangeLocks(List.of(BILLING), "second", true).applyTo(state, new Mutation.Time(0, 60_000));
        assertThat(state.locks().isHeldBy(BILLING, "first")).isTrue();

        new Mutation.ChangeLocks(List.of(BILLING), "second", true).applyTo(state, new Mutation.Time(0, 60_001));
        assertThat(state.locks().isHeldBy(BILLING, "second")).isTrue();
    }

    @Example
    void aQueueRemembersWhenItsFirstMessageWasStoredAfterThatHasExpired() throws IOException {
        LogState state = LogState.empty();
        QueueKey queue = BILLING.queue();
        assertThat(state.queues().firstStoredAtMs(queue)).isZero();

        for (long offset = 0; offset < 2; offset++) {
            state.apply(LogRecord.begin(Unpooled.buffer(), RecordType.BATCH, 0)
                    .stamp(0, 1, 5000 + offset)
                    .queue(queue)
                    .firstOffset(offset)
                    .batch(Batches.of("m"))
                    .seal(0));
            new Mutation.Trim(Map.of(queue, offset + 1)).applyTo(state, new Mutation.Time(0, 6000));
        }

        assertThat(state.queues().firstStoredAtMs(queue)).isEqualTo(5000);
    }

    private static LogRecord randomRecord(Random random, LogState state, long timeMs) {
        QueueKey queue = new QueueKey(random.nextInt(2), random.nextInt(2));
        GroupQueue key = new GroupQueue(random.nextInt(2), queue);
        ByteBuf out = Unpooled.buffer();
        if (random.nextBoolean()) {
            long next = state.producers().next(new ProducerTable.Key(1, queue));
            return LogRecord.begin(out, RecordType.BATCH, 0)
                    .stamp(0, 1, timeMs)
                    .queue(queue)
                    .firstOffset(state.queues().range(queue).max())
                    .sender(new InetSocketAddress(0), new Sequence(1, next, random.nextInt(4), false))
                    .batch(Batches.of("m"))
                    .seal(0);
        }
        Mutation mutation = switch (random.nextInt(8)) {
            case 0 -> new Mutation.DropTopic(queue.topicId());
            case 1 -> new Mutation.Trim(Map.of(queue, random.nextLong(5)));
            case 2, 3, 4 -> new Mutation.ChangeLocks(List.of(key), "客户" + random.nextInt(2), random.nextInt(4) > 0);
            default -> new Mutation.CommitOffsets(Map.of(key, random.nextLong(1L << 50)), random.nextBoolean());
        };
        LogRecord record = LogRecord.begin(out, mutation.type(), 0)
                .stamp(0, 1, timeMs)
                .content(mutation::write)
                .seal(0);
        assertThat(MutationTypes.read(mutation.type(), record.content())).isEqualTo(mutation);
        return record;
    }

    private static List<Object> view(LogState state) {
        List<Object> view = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            GroupQueue key = new GroupQueue(i / 4, new QueueKey(i / 2 % 2, i % 2));
            ProducerTable.Key producer = new ProducerTable.Key(1, key.queue());
            view.add(state.queues().range(key.queue()));
            view.add(state.queues().firstStoredAtMs(key.queue()));
            view.add(state.offsets().find(key));
            view.add(state.locks().isHeldBy(key, "客户0"));
            view.add(state.locks().isHeldBy(key, "客户1"));
            for (long back = 0; back < 6; back++) {
                view.add(state.producers()
                        .findReceipt(producer, state.producers().next(producer) - back));
            }
        }
        return view;
    }
}
