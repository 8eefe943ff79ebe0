package io.sluice.store.log;

import static io.sluice.store.log.LogRig.ORDERS;
import static io.sluice.store.log.LogRig.PAYMENTS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.sluice.store.archive.ArchiveException;
import io.sluice.store.archive.ArchiveStatus;
import io.sluice.store.archive.FolderStore;
import io.sluice.store.format.Damage;
import io.sluice.store.format.ObjectName;
import io.sluice.store.format.QueueKey;
import io.sluice.store.state.ArchivedTopic;
import io.sluice.store.state.Mutation;
import io.sluice.testing.Batches;
import io.sluice.testing.Heap;
import io.sluice.wire.OffsetRange;
import io.sluice.wire.batch.SearchTerms;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The topic of ORDERS outlasts the log, which keeps an hour. That of PAYMENTS does not. */
class ArchiveTest {
    private static final long HOUR_MS = 3_600_000;
    private static final QueueKey SECOND = new QueueKey(ORDERS.topicId(), 1);
    private static final RetentionPolicy FOR_EVER = keeping(RetentionPolicy.UNLIMITED);
    private static final LogSearch.Scope ALWAYS = new LogSearch.Scope(ORDERS.topicId(), 0, Long.MAX_VALUE);

    private final LogRig rig = new LogRig(1);
    private final MemoryStore store = new MemoryStore(1, () -> false);
    private final List<String> sent = new ArrayList<>();
    private final List<Long> positions = new ArrayList<>();
    private final List<Long> times = new ArrayList<>();

    @BeforeEach
    void open() throws IOException {
        rig.shared = store;
        rig.open();
    }

    @Test
    void aTopicIsReadAndSearchedAlikeWhileItsSegmentsGo() throws IOException {
        for (int hour = 0; hour < 6; hour++) {
            send(30);
            pass(HOUR_MS / 2, FOR_EVER);
            checkEveryLookup();
        }
        drainLog(FOR_EVER);
        rig.reopen();

        checkEveryLookup();
        assertThat(rig.log.firstPosition()).isGreaterThan(positions.get(positions.size() - 1));
        assertThat(rig.bodies(PAYMENTS)).isEmpty();
        assertThat(rig.damage).isEmpty();
    }

    @Test
    void aFolderNeedsNoSettingAndIsMovedOnceThereIsASharedStore() throws IOException {
        rig.shared = null;
        rig.reopen();
        send(60);
        drainLog(FOR_EVER);
        assertThat(folder().names()).isNotEmpty();
        Set<ObjectName> names = folder().names();

        rig.shared = store;
        rig.reopen();
        assertThat(rig.bodies(ORDERS)).isEqualTo(sent);
        pass(0, FOR_EVER);

        assertThat(folder().names()).isEmpty();
        assertThat(store.names()).hasSameElementsAs(names);
        checkEveryLookup();
    }

    @Test
    void aQuietTopicGetsOneObjectForManySegmentsAndItsReaderFetchesNoOthersBytes() throws IOException {
        RetentionPolicy both = new RetentionPolicy(
                Duration.ofHours(1),
                0,
                Map.of(ORDERS.topicId(), RetentionPolicy.UNLIMITED, PAYMENTS.topicId(), Duration.ofDays(9)));
        for (int i = 0; i < 10; i++) {
            rig.send(ORDERS, "o" + i);
            rig.send(PAYMENTS, "p".repeat(2500));
        }
        assertThat(rig.files(".log")).hasSizeGreaterThan(9);
        drainLog(both);
        rig.reopen();
        store.reads.clear();

        assertThat(rig.bodies(ORDERS)).hasSize(10);
        assertThat(store.names())
                .filteredOn(name -> name.topicId() == ORDERS.topicId())
                .hasSizeLessThan(3);
        assertThat(store.reads).isNotEmpty().allMatch(name -> name.topicId() == ORDERS.topicId());
    }

    @Test
    void whileTheStoreFailsTheLogIsKeptAndTheStatusSaysWhy() throws IOException {
        send(60);
        store.failures = 1;
        drainLog(FOR_EVER);

        assertThat(rig.log.firstPosition()).isZero();
        assertThat(rig.bodies(ORDERS)).isEqualTo(sent);
        assertThat(rig.log.archiveStatus().failure())
                .isEqualTo("The archive at memory cannot be written: The upload timed out");
        assertThat(rig.log.archiveStatus().lagBytes()).isGreaterThan(positions.get(positions.size() - 1));
        assertThat(rig.log.archiveStatus().lagMs()).isPositive();

        store.failures = 0;
        store.landStalledUploads();
        drainLog(FOR_EVER);
        ArchiveStatus status = rig.log.archiveStatus();
        assertThat(status)
                .isEqualTo(new ArchiveStatus(
                        "memory", status.bytes(), store.names().size(), 0, 0, null, status.reads(), status.writes()));
        checkEveryLookup();
    }

    @Test
    void aFullDiskHasNothingCutOffThatIsToBeArchived() throws IOException {
        send(60);
        rig.disk.leaveFree(0);
        for (int i = 0; i < 6; i++) {
            rig.nowMs += HOUR_MS;
            catchThrowable(() -> rig.maintain(FOR_EVER));
            assertThat(rig.bodies(ORDERS)).isEqualTo(sent);
        }
        rig.disk.leaveFree(1 << 20);
        drainLog(FOR_EVER);

        assertThat(rig.log.firstPosition()).isGreaterThan(positions.get(positions.size() - 1));
        assertThat(rig.bodies(ORDERS)).isEqualTo(sent);
    }

    @Test
    void objectsExpireWithTheirTopicsRetentionAndNeverEarly() throws IOException {
        RetentionPolicy aDay = keeping(Duration.ofHours(24));
        for (int hour = 0; hour < 60; hour++) {
            send(3);
            pass(HOUR_MS, aDay);
            long first = rig.range(ORDERS).min();
            assertThat(rig.nowMs - times.get((int) first)).isLessThan(30 * HOUR_MS);
            assertThat(first == 0 || rig.nowMs - times.get((int) first - 1) >= 24 * HOUR_MS)
                    .isTrue();
            assertThat(rig.bodies(ORDERS)).isEqualTo(sent.subList((int) first, sent.size()));
            assertThat(store.names()).hasSize((int) rig.log.archiveStatus().objects());
        }
        pass(30 * HOUR_MS, aDay);
        pass(HOUR_MS, aDay);

        assertThat(rig.range(ORDERS).isEmpty()).isTrue();
        assertThat(store.names()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aCapKeepsTheNewestMessages(boolean isArchived) throws IOException {
        long cap = 20_000;
        RetentionPolicy capped = new RetentionPolicy(
                Duration.ofHours(isArchived ? 1 : 1000),
                0,
                isArchived ? FOR_EVER.topicMaxAges() : Map.of(),
                Map.of(ORDERS.topicId(), cap));
        for (int hour = 0; hour < 20; hour++) {
            send(20);
            pass(HOUR_MS, capped);
        }

        ArchivedTopic archived = rig.log.state().archive().of(ORDERS.topicId());
        assertThat(archived.bytes() > 0).isEqualTo(isArchived);
        assertThat(archived.bytes() + rig.log.sizes().bytesFrom(ORDERS.topicId(), archived.position()))
                .isBetween(cap * 7 / 8, cap);
        assertThat(rig.bodies(ORDERS))
                .isEqualTo(sent.subList((int) rig.range(ORDERS).min(), sent.size()));
    }

    @Test
    void aDeletedTopicsObjectsAreRemoved() throws IOException {
        send(60);
        drainLog(FOR_EVER);
        assertThat(store.names()).isNotEmpty();

        rig.update(new Mutation.DropTopic(ORDERS.topicId()));
        pass(0, FOR_EVER);

        assertThat(store.names()).isEmpty();
    }

    @Test
    void aFlippedBitAnywhereInAnObjectCostsAtMostOneBatchAndIsReported() throws IOException {
        send(30);
        drainLog(FOR_EVER);
        ObjectName name = store.names().get(1);
        byte[] whole = store.bytesOf(name);
        Set<Damage.Kind> kinds = new HashSet<>();

        for (int at = 0; at < whole.length; at += 211) {
            byte[] spoilt = whole.clone();
            spoilt[at] ^= 4;
            store.replace(name, spoilt);
            rig.reopen();
            rig.damage.clear();

            int lost = 2 * sent.size()
                    - rig.bodies(ORDERS).size()
                    - rig.bodies(SECOND).size() / 2;
            assertThat(sent).containsAll(rig.bodies(ORDERS));
            assertThat(lost).isEqualTo(rig.damage.stream().anyMatch(each -> each.kind() == Damage.Kind.LOST) ? 1 : 0);
            rig.damage.forEach(each -> kinds.add(each.kind()));
        }
        assertThat(kinds).containsExactlyInAnyOrder(Damage.Kind.LOST, Damage.Kind.REDUNDANT);
    }

    @Test
    void aMissingObjectFailsItsReadersAndNoOthersUntilItIsBack() throws IOException {
        send(100);
        drainLog(FOR_EVER);
        for (ObjectName name : store.names().subList(0, store.names().size() - 1)) {
            byte[] object = store.objects.remove(name);
            rig.reopen();
            List<Long> failing = new ArrayList<>();
            for (long offset = 0; offset < sent.size(); offset++) {
                try (Fetched fetched = rig.log.reader().read(new Read(ORDERS, offset, 1, 1))) {
                    assertThat(fetched.batches().get(0).firstOffset()).isEqualTo(offset);
                } catch (ArchiveException e) {
                    failing.add(offset);
                }
            }
            assertThat(failing).hasSizeBetween(1, 12);
            assertThat(rig.log.archiveStatus().failure()).contains("lacks the object " + name.key());

            store.objects.put(name, object);
            assertThat(rig.bodies(ORDERS)).isEqualTo(sent);
        }
    }

    @Test
    void anotherLogAndARestoredCopyLeaveThisOnesObjectsAlone() throws IOException {
        send(60);
        drainLog(FOR_EVER);
        List<ObjectName> own = store.names();
        LogRig copy = new LogRig(2);
        copy.directory();
        for (Path file : rig.disk.files()) {
            copy.disk.replace(file, rig.disk.readAll(file));
        }
        copy.directory().markRestored();

        for (LogRig other : List.of(copy, new LogRig(3))) {
            other.shared = store;
            other.nowMs = rig.nowMs;
            other.open();
            for (int hour = 0; hour < 5; hour++) {
                other.send(ORDERS, "other".repeat(500));
                other.nowMs += HOUR_MS;
                other.maintain(FOR_EVER);
            }
            assertThat(other.bodies(ORDERS)).hasSize(other == copy ? sent.size() + 5 : 5);
            assertThat(store.names()).hasSizeGreaterThan(own.size());
            other.nowMs += 5 * HOUR_MS;
            other.maintain(keeping(Duration.ofHours(2)));
            other.update(new Mutation.DropTopic(ORDERS.topicId()));
            other.maintain(FOR_EVER);
            assertThat(store.names()).isEqualTo(own);
        }
    }

    /** {@code -Dsegments=100000} is the size that the manual gives. */
    @Test
    void theSnapshotDoesNotGrowWithTheArchiveAndALookupIsABinarySearch() throws IOException {
        int segments = Integer.getInteger("segments", 2000);
        rig.objectBytes = 1;
        // A short log, so that the hourly sweep of all objects does not run for every other segment.
        RetentionPolicy policy =
                new RetentionPolicy(Duration.ofSeconds(2), 0, Map.of(ORDERS.topicId(), RetentionPolicy.UNLIMITED));
        List<Integer> snapshotBytes = new ArrayList<>();
        for (int i = 1; i <= segments; i++) {
            rig.send(ORDERS, i + "x".repeat(rig.segmentBytes));
            pass(1000, policy);
            if (i == 100 || i == segments) {
                ByteBuf snapshot = Unpooled.buffer();
                rig.log.state().writeSnapshot(snapshot);
                snapshotBytes.add(snapshot.readableBytes());
            }
        }
        long withLogBytes = Heap.usedBytes();
        rig.log.close();
        rig.log = null;
        long logBytes = withLogBytes - Heap.usedBytes();
        rig.open();
        store.reads.clear();

        try (Fetched fetched = rig.log.reader().read(new Read(ORDERS, segments / 3, 1, 1))) {
            assertThat(Batches.bodies(fetched.batches().get(0).batch()).get(0)).startsWith(segments / 3 + 1 + "x");
        }
        assertThat(store.names()).hasSizeGreaterThan(segments - 5);
        assertThat(snapshotBytes.get(1)).isLessThan(snapshotBytes.get(0) + 32);
        assertThat(store.reads).hasSizeLessThanOrEqualTo(2 + Integer.SIZE - Integer.numberOfLeadingZeros(segments));
        System.out.printf(
                "%s objects: snapshot of %s bytes, %s KiB of heap, %s requests for a lookup%n",
                store.objects.size(), snapshotBytes, logBytes >> 10, store.reads.size());
    }

    private static RetentionPolicy keeping(Duration retention) {
        return new RetentionPolicy(Duration.ofHours(1), 0, Map.of(ORDERS.topicId(), retention));
    }

    private FolderStore folder() {
        return FolderStore.in(rig.disk, LogRig.DIRECTORY);
    }

    private void send(int count) {
        for (int i = 0; i < count; i++) {
            rig.nowMs += 10;
            String body = "m" + sent.size();
            sent.add(body);
            times.add(rig.nowMs);
            positions.add(rig.send(ORDERS, body).position());
            rig.sendKeyed(SECOND, List.of("key-" + body, "all"));
            rig.send(PAYMENTS, body);
        }
    }

    private void pass(long ms, RetentionPolicy policy) throws IOException {
        rig.maintain(policy);
        rig.nowMs += ms;
        rig.maintain(policy);
    }

    private void drainLog(RetentionPolicy policy) throws IOException {
        for (int i = 0; i < 4; i++) {
            pass(HOUR_MS, policy);
        }
    }

    private void checkEveryLookup() throws IOException {
        LogReader reader = rig.log.reader();
        assertThat(rig.bodies(ORDERS)).isEqualTo(sent);
        assertThat(rig.range(SECOND)).isEqualTo(new OffsetRange(0, 2L * sent.size()));
        for (int offset = 0; offset < sent.size(); offset += 7) {
            long position = positions.get(offset);
            assertThat(reader.offsetAt(ORDERS, times.get(offset) - 1)).isEqualTo(offset);
            assertThat(reader.storeTimeMs(ORDERS, offset)).isEqualTo(times.get(offset));
            assertThat(reader.endOffsetAt(ORDERS, position)).isEqualTo(offset);
            assertThat(rig.log.records().batchWith(position).firstOffset()).isEqualTo(offset);
            assertThat(rig.log.records().batchWith(position + 1)).isNull();
            assertThat(byKey("key-m" + offset)).containsExactly(2L * offset);
        }
        assertThat(reader.offsetAt(ORDERS, rig.nowMs + 1)).isEqualTo(sent.size());
        assertThat(byKey("all"))
                .hasSameSizeAs(sent)
                .doesNotHaveDuplicates()
                .isSortedAccordingTo(Comparator.reverseOrder());
        assertThat(byTime()).isEqualTo(positions);
    }

    private List<Long> byKey(String key) throws IOException {
        List<Long> offsets = new ArrayList<>();
        for (LogSearch.Stop stop = new LogSearch.Stop(Long.MAX_VALUE, true); stop.more(); ) {
            stop = rig.log.search().backward(ALWAYS, Set.of(SearchTerms.ofKey(key)), stop.position(), batch -> {
                offsets.add(batch.firstOffset());
                return offsets.size() % 13 == 0 ? batch.position() : null;
            });
        }
        return offsets;
    }

    private List<Long> byTime() throws IOException {
        List<Long> found = new ArrayList<>();
        for (LogSearch.Stop stop = new LogSearch.Stop(0, true); stop.more(); ) {
            stop = rig.log.search().forward(ALWAYS, stop.position(), batch -> {
                boolean pauses = batch.queue().equals(ORDERS) && found.add(batch.position()) && found.size() % 13 == 0;
                return pauses ? batch.position() + batch.length() : null;
            });
        }
        return found;
    }
}
