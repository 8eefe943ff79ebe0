package io.sluice.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.catalog.command.ChangeTopic;
import io.sluice.catalog.command.Command;
import io.sluice.catalog.command.CreateGroup;
import io.sluice.catalog.command.CreateOnFirstSend;
import io.sluice.catalog.command.DeleteTopic;
import io.sluice.catalog.command.Placing;
import io.sluice.catalog.command.RegisterBroker;
import io.sluice.catalog.command.TopicEdit;
import io.sluice.catalog.command.Transition;
import io.sluice.catalog.common.TopicSettings;
import io.sluice.catalog.journal.LocalJournal;
import io.sluice.store.disk.DiskFile;
import io.sluice.store.format.Damage;
import io.sluice.store.format.LogDirectory;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.UnreadableDataException;
import io.sluice.testing.Seeds;
import io.sluice.testing.SimulatedDisk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

class JournalTest {
    private static final RequestContext CONTEXT = new RequestContext("test", "", 1000, "");
    private static final Command REGISTER = new RegisterBroker(
            "node", "broker-a", "DefaultCluster", 3_600_000, new Broker.LogPolicy(0, true), 0, 0, 0, CONTEXT);

    private final List<Damage> damage = new ArrayList<>();

    @Test
    void everyCommittedChangeSurvivesPowerCuts() {
        Set<String> seen = new TreeSet<>();
        Seeds.forEach(2000, seed -> {
            Random random = new Random(seed);
            SimulatedDisk disk = new SimulatedDisk(seed);
            // The catalog as it was last acknowledged, and as each change that failed since would have left it.
            List<Catalog.Snapshot> possible = new ArrayList<>(List.of(Catalog.EMPTY.snapshot()));
            for (int life = 0; life < 4; life++) {
                live(disk, random, possible, seen);
                if (random.nextBoolean()) {
                    disk.cutPower();
                }
                disk.restartProcess();
                if (life == 3 || random.nextBoolean()) {
                    Catalog.Snapshot found = open(disk).catalog().snapshot();
                    assertThat(possible).contains(found);
                    possible.retainAll(List.of(found));
                }
            }
        });

        assertThat(seen).containsExactly("Input/output error", "No space left on device", "crashed");
        assertThat(damage).isNotEmpty().noneMatch(found -> found.kind() == Damage.Kind.LOST);
    }

    private void live(SimulatedDisk disk, Random random, List<Catalog.Snapshot> possible, Set<String> seen) {
        disk.crashAfter(1 + random.nextInt(40));
        disk.failSometimes(random.nextInt(3) == 0 ? 0.1 : 0, random.nextInt(3) == 0 ? 0.1 : 0);
        if (random.nextInt(4) == 0) {
            disk.leaveFree(random.nextInt(30_000));
        }
        LocalJournal journal = null;
        for (int step = 0; step < 12 && !disk.hasCrashed(); step++) {
            try {
                journal = journal == null ? open(disk) : journal;
                if (randomCommand(journal.catalog(), random).applyTo(journal.catalog())
                        instanceof Transition.Applied applied) {
                    possible.add(journal.catalog().apply(applied.change()).snapshot());
                    journal.commit(applied.change());
                    possible.subList(0, possible.size() - 1).clear();
                }
            } catch (UnreadableDataException e) {
                throw new AssertionError(e);
            } catch (IOException e) {
                seen.add(e.getMessage());
            }
        }
    }

    @Test
    void aFlippedBitCostsNothingAndIsReported() {
        Seeds.forEach(1000, seed -> {
            Random random = new Random(seed);
            SimulatedDisk disk = new SimulatedDisk(seed);
            LocalJournal journal = open(disk);
            for (int i = random.nextInt(8); i >= 0; i--) {
                commit(journal, randomCommand(journal.catalog(), random));
            }
            Path file = disk.files().get(random.nextInt(10) == 0 ? 1 : 0);
            disk.flipBit(file, random.nextInt(8 * disk.sizeOf(file)));
            damage.clear();

            assertThat(open(disk).catalog().snapshot())
                    .isEqualTo(journal.catalog().snapshot());
            assertThat(damage).extracting(Damage::file).containsOnly(file);
        });
    }

    @Test
    void aWipedBlockCostsNothing() {
        Seeds.forEach(100, seed -> {
            Random random = new Random(seed);
            SimulatedDisk disk = new SimulatedDisk(seed);
            LocalJournal journal = open(disk);
            for (int i = random.nextInt(8); i >= 0; i--) {
                commit(journal, randomCommand(journal.catalog(), random));
            }
            Path file = disk.files().get(0);
            int from = random.nextInt(disk.sizeOf(file)) / 4096 * 4096;
            try (DiskFile out = disk.openToWrite(file)) {
                out.write(ByteBuffer.allocate(Math.min(4096, disk.sizeOf(file) - from)), from);
            }

            assertThat(open(disk).catalog().snapshot())
                    .isEqualTo(journal.catalog().snapshot());
        });
    }

    @Test
    void losingBothCopiesOfAChangeStopsTheStart() throws IOException {
        SimulatedDisk disk = new SimulatedDisk(1);
        LocalJournal journal = open(disk);
        commit(journal, REGISTER);
        Path file = disk.files().get(0);
        int from = disk.sizeOf(file);
        commit(journal, new CreateGroup("billing", CONTEXT));
        try (DiskFile out = disk.openToWrite(file)) {
            out.write(ByteBuffer.allocate(disk.sizeOf(file) - from - LogRecord.HEADER_BYTES), from);
        }

        assertThatThrownBy(() -> open(disk)).hasMessageContaining("lost both copies of change 2");
    }

    @Test
    void snapshotsKeepTheJournalFromGrowing() throws IOException {
        SimulatedDisk disk = new SimulatedDisk(1);
        LocalJournal journal = open(disk);
        commit(journal, REGISTER);
        for (int i = 0; i < 600; i++) {
            commit(journal, new CreateOnFirstSend("orders", 4, true, CONTEXT));
            commit(journal, new DeleteTopic("orders", true, null, CONTEXT));
        }

        assertThat(disk.files()).hasSize(2);
        assertThat(disk.sizeOf(disk.files().get(0))).isLessThan(3 << 20);
        assertThat(open(disk).catalog().snapshot()).isEqualTo(journal.catalog().snapshot());
        assertThat(journal.catalog().recentAudit()).hasSize(Catalog.RECENT_AUDIT_ENTRIES);
    }

    private static Command randomCommand(Catalog catalog, Random random) {
        String topic = "topic-" + random.nextInt(3);
        return switch (catalog.brokers().isEmpty() ? -1 : random.nextInt(5)) {
            case -1 -> REGISTER;
            case 0 -> new DeleteTopic(topic, true, null, CONTEXT);
            case 1 ->
                new ChangeTopic(
                        topic,
                        new TopicEdit(
                                1 + random.nextInt(9),
                                null,
                                null,
                                TopicSettings.UNCHANGED.set(TopicSettings.RETENTION, 60_000L)),
                        Placing.DEFAULT,
                        null,
                        CONTEXT);
            case 2 -> new CreateGroup("group-" + random.nextInt(100), CONTEXT);
            default -> new CreateOnFirstSend(topic, random.nextInt(10), true, CONTEXT);
        };
    }

    private static void commit(LocalJournal journal, Command command) throws IOException {
        if (command.applyTo(journal.catalog()) instanceof Transition.Applied applied) {
            journal.commit(applied.change());
        }
    }

    private LocalJournal open(SimulatedDisk disk) throws IOException {
        return LocalJournal.open(LogDirectory.openOrCreate(disk, Path.of("/catalog"), damage::add));
    }
}
