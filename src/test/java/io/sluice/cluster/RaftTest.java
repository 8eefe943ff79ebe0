package io.sluice.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.netty.buffer.Unpooled;
import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.CatalogJson;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.command.ChangeVote;
import io.sluice.catalog.command.Command;
import io.sluice.catalog.command.CreateGroup;
import io.sluice.catalog.command.RecordAction;
import io.sluice.catalog.command.Transition;
import io.sluice.cluster.raft.IncarnationFiles;
import io.sluice.model.Address;
import io.sluice.store.format.Damage;
import io.sluice.testing.Bounds;
import io.sluice.testing.TestCluster;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The replicated journal, under damage to its files and changes to its voters. */
@Execution(ExecutionMode.CONCURRENT)
class RaftTest {
    private final List<CatalogNode> nodes = new ArrayList<>();

    @TempDir
    Path directory;

    @AfterEach
    void stop() {
        together(CatalogNode::close, nodes);
    }

    @Test
    void aTornTailDoesNotStopAStartOrChangeTheIncarnation() throws IOException {
        CatalogNode node = start(1, 1).get(0);
        node.addGroups("group", 5);
        long incarnation = node.incarnation();
        node.close();
        Path segment = node.raftFiles("log_inprogress").get(0);
        byte[] bytes = Files.readAllBytes(segment);
        int end = Unpooled.wrappedBuffer(bytes).forEachByteDesc(value -> value == 0) + 1;
        byte[] torn = Arrays.copyOf(bytes, Math.max(bytes.length, end + 40));
        System.arraycopy(new byte[] {100, 8, 1, 16, 99, 26, 77}, 0, torn, end + 4, 7);
        Files.write(segment, torn);

        node.start();

        assertThat(node.damage).extracting(Damage::kind).contains(Damage.Kind.TORN_TAIL);
        assertThat(node.incarnation()).isEqualTo(incarnation);
        node.addGroups("later", 1);
        assertThat(node.catalog().groups()).hasSize(6);
    }

    @Test
    void aFlippedBitInTheOnlyVotersLogDropsNothing() throws IOException {
        CatalogNode node = start(1, 1).get(0);
        node.addGroups("group", 4);
        node.close();
        flipBit(node.raftFiles("log_inprogress").get(0), 40);

        node.start();

        assertThat(node.damage).extracting(Damage::kind).containsExactly(Damage.Kind.REDUNDANT);
        node.addGroups("later", 1);
        assertThat(node.catalog().groups()).hasSize(5);
    }

    @ParameterizedTest
    @ValueSource(strings = {"log_", "snapshot."})
    void aVoterWithAFlippedBitTakesANewIncarnationAndCatchesUp(String kind) throws IOException {
        start(3, 3);
        CatalogNode damaged = nodes.get(2);
        damaged.addGroups("group", 30);
        await().until(() -> !damaged.raftFiles("snapshot.").isEmpty());
        damaged.addGroups("more", 3);
        long incarnation = damaged.incarnation();
        damaged.close();
        for (Path file : damaged.raftFiles(kind)) {
            if (Files.size(file) > 40 && !file.toString().endsWith(".md5")) {
                flipBit(file, 20);
            }
        }

        damaged.start();

        assertThat(damaged.damage).extracting(Damage::kind).contains(Damage.Kind.REDUNDANT);
        assertThat(damaged.incarnation()).isGreaterThan(incarnation);
        awaitVoters(nodes);
        nodes.get(0).close();
        damaged.addGroups("with-its-vote", 1);
        assertThat(damaged.catalog().groups()).hasSize(34);
    }

    @Test
    void aVoterWhoseWriteFailedVotesAgainOnceItsDiskWorks() throws IOException {
        start(3, 3);
        awaitVoters(nodes);
        CatalogNode troubled = nodes.get(2);
        Path files = troubled.raftFiles("current").get(0);

        // Without its directory, it cannot begin the next segment.
        Path away = Files.move(files, directory.resolve("away"));
        nodes.get(0).addGroups("group", 15);
        if (Files.exists(files.getParent()) && !Files.exists(files)) {
            Files.move(away, files);
        }
        await().atMost(TestCluster.PATIENCE).ignoreExceptions().until(() -> hasLogged(troubled, "group14"));
        awaitVoters(nodes);
        nodes.get(0).close();
        troubled.addGroups("with-its-vote", 1);

        assertThat(troubled.catalog().groups()).hasSize(16);
    }

    @Test
    void aVoterThatMissedThePurgedLogIsSentASnapshot() throws IOException {
        start(3, 3);
        CatalogNode absent = nodes.get(2);
        long incarnation = absent.incarnation();
        absent.close();
        nodes.get(0).addGroups("group", 70);
        await().until(() -> nodes.get(0).raftFiles("log_0-").isEmpty()
                && nodes.get(1).raftFiles("log_0-").isEmpty());

        absent.start();
        nodes.get(0).close();
        absent.addGroups("with-its-vote", 1);

        assertThat(absent.raftFiles("snapshot.")).isNotEmpty();
        assertThat(absent.incarnation()).isEqualTo(incarnation);
        absent.close();
        absent.start();
        assertThat(absent.incarnation()).isEqualTo(incarnation);
        assertThat(absent.catalog().groups()).hasSize(71);
    }

    @Test
    void votersGoFromOneToFiveAndBackToAnotherWhileItChanges() {
        start(1, 5);
        CatalogNode last = nodes.get(4);
        for (CatalogNode node : nodes) {
            last.change(new ChangeVote(node.id(), true, RequestContext.now("test", "")));
            node.addGroups("up-" + node.address().port(), 2);
        }
        awaitVoters(nodes);
        together(CatalogNode::close, nodes.subList(0, 2));
        last.addGroups("with-three-of-five", 1);
        together(CatalogNode::start, nodes.subList(0, 2));

        for (CatalogNode node : nodes.subList(0, 4)) {
            last.change(new ChangeVote(node.id(), false, RequestContext.now("test", "")));
        }
        awaitVoters(List.of(last));

        nodes.get(0).addGroups("through-a-follower", 1);
        together(CatalogNode::close, nodes.subList(0, 4));
        last.addGroups("alone", 1);
        assertThat(last.catalog().groups()).hasSize(13);
    }

    @Test
    void changesMadeWhileTheLeadIsHandedOverAreEachMadeOnceAndNoneIsInDoubt() {
        List<CatalogNode> all = start(3, 3);
        for (CatalogNode leaving : all) {
            leaving.change(new ChangeVote(leaving.id(), false, RequestContext.now("test", "")));
            for (int number = 0; number < 25; number++) {
                leaving.changeOnce(
                        new CreateGroup("g" + all.indexOf(leaving) + "-" + number, RequestContext.now("test", "")));
            }
            leaving.change(new ChangeVote(leaving.id(), true, RequestContext.now("test", "")));
            awaitVoters(all);
        }

        assertThat(all.get(2).catalog().groups()).hasSize(75);
    }

    @Test
    void aLeaderThatTheCatalogNoLongerCountsAsAVoterIsStillFound() {
        start(1, 3);
        CatalogNode seed = nodes.get(0);
        CatalogNode leaving = nodes.get(1);
        CatalogNode successor = nodes.get(2);
        seed.change(new ChangeVote(leaving.id(), true, RequestContext.now("test", "")));
        seed.change(new ChangeVote(seed.id(), false, RequestContext.now("test", "")));
        awaitVoters(List.of(leaving));
        String successorId = successor.id();
        successor.close();
        seed.change(new ChangeVote(successorId, true, RequestContext.now("test", "")));
        seed.change(new ChangeVote(leaving.id(), false, RequestContext.now("test", "")));
        seed.close();

        seed.start();
        successor.start();

        awaitVoters(List.of(successor));
    }

    @Test
    void aWholeClusterStartsAgainAndOneThatLostItsQuorumForGoodIsFoundedAgain() throws IOException {
        start(3, 3);
        nodes.get(1).addGroups("group", 3);
        together(CatalogNode::close, nodes);
        together(CatalogNode::start, nodes);
        nodes.get(2).addGroups("after-the-restart", 1);
        together(CatalogNode::close, nodes);
        IncarnationFiles.delete(nodes.get(0).root);
        IncarnationFiles.delete(nodes.get(1).root);

        IncarnationFiles.delete(nodes.get(2).root.resolve("raft"));
        together(CatalogNode::start, nodes);

        awaitVoters(nodes);
        nodes.get(0).addGroups("after-the-loss", 1);
        assertThat(nodes.get(0).catalog().groups()).hasSize(5);
        assertThat(nodes.get(0).catalog().members()).hasSize(3);
    }

    @Test
    void aChangeTakesUpToFourMib() {
        CatalogNode node = start(1, 1).get(0);
        IntFunction<Command> ofBytes = bytes ->
                new RecordAction(AuditEntry.Action.DENY, "large", "x".repeat(bytes), RequestContext.now("test", ""));
        int overhead =
                CatalogJson.encode(((Transition.Applied) ofBytes.apply(0).applyTo(node.catalog())).change()).length;

        Bounds.assertMost((4 << 20) - 1024, bytes -> node.changeOnce(ofBytes.apply(bytes - overhead)));
    }

    private List<CatalogNode> start(int voters, int count) {
        TestCluster places = new TestCluster(directory, voters);
        List<Address> seeds =
                IntStream.range(0, voters).mapToObj(places::address).toList();
        for (int i = 0; i < count; i++) {
            nodes.add(new CatalogNode(places.data(i), places.address(i), seeds));
        }
        together(CatalogNode::start, nodes);
        return nodes;
    }

    private static void awaitVoters(List<CatalogNode> voters) {
        await().atMost(TestCluster.PATIENCE)
                .untilAsserted(() -> assertThat(voters.get(0).quorumStatus().voters())
                        .containsExactlyInAnyOrderElementsOf(
                                voters.stream().map(CatalogNode::incarnation).toList()));
    }

    private static void together(Consumer<CatalogNode> action, List<CatalogNode> some) {
        TestCluster.together(
                index -> action.accept(some.get(index)),
                IntStream.range(0, some.size()).toArray());
    }

    private static boolean hasLogged(CatalogNode node, String text) throws IOException {
        for (Path file : node.raftFiles("")) {
            if (Files.isRegularFile(file)
                    && Files.readString(file, StandardCharsets.ISO_8859_1).contains(text)) {
                return true;
            }
        }
        return false;
    }

    private static void flipBit(Path file, int at) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        bytes[at] ^= 4;
        Files.write(file, bytes);
    }
}
