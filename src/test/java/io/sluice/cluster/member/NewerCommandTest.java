package io.sluice.cluster.member;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.command.RecordAction;
import io.sluice.cluster.ClusterOptions;
import io.sluice.cluster.IncompatibleNodeException;
import io.sluice.cluster.peer.PeerCall;
import io.sluice.cluster.peer.PeerClient;
import io.sluice.model.Address;
import io.sluice.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A node of a later release sends commands to a leader of this one. */
class NewerCommandTest {
    @Test
    void theLeaderRefusesWhatItDoesNotKnowAndChangesNothing(@TempDir Path directory) throws IOException {
        ClusterOptions newer =
                new ClusterOptions("127.0.0.1", new Address("127.0.0.1", 1), List.of(), List.of(), null, null);
        AtomicReference<UUID> clusterId = new AtomicReference<>(UUID.randomUUID());
        try (TestCluster cluster = new TestCluster(directory, 1);
                Peers peers = new Peers(new PeerClient(newer, (call, request) -> request), clusterId::get)) {
            cluster.add(0);
            Address leader = cluster.address(0);
            PeerBodies.Status before = Objects.requireNonNull(peers.status(leader));
            assertThatThrownBy(() -> peers.call(leader, PeerCall.SNAPSHOT, null, Catalog.Snapshot.class, 30_000))
                    .hasMessageContaining("belongs to another cluster");
            clusterId.set(before.clusterId());
            RecordAction action = new RecordAction(AuditEntry.Action.DENY, "x", "y", RequestContext.now("test", ""));
            String known = PeerBodies.Submit.of(action, null).command();
            BiFunction<String, String, PeerBodies.Submit> submit = (id, json) -> new PeerBodies.Submit(id, json, null);

            Map.of(
                            submit.apply("split-topic", known), "command 'split-topic'",
                            submit.apply("record-action", "{\"dryRun\":true," + known.substring(1)), "field 'dryRun'",
                            submit.apply("record-action", known.replace("DENY", "SPLIT")), "value 'SPLIT'")
                    .forEach((request, unknown) -> assertThatThrownBy(() ->
                                    peers.call(leader, PeerCall.SUBMIT, request, PeerBodies.Outcome.class, 30_000))
                            .isInstanceOf(IncompatibleNodeException.class)
                            .hasMessageContainingAll(
                                    leader.toString(), "does not know the " + unknown, "Upgrade all nodes"));

            PeerBodies.Outcome accepted = peers.call(
                    leader, PeerCall.SUBMIT, submit.apply("record-action", known), PeerBodies.Outcome.class, 30_000);
            assertThat(accepted.index()).isEqualTo(before.index() + 1);
        }
    }
}
