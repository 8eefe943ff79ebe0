package io.sluice.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.cli.Cli;
import io.sluice.store.archive.FolderStore;
import io.sluice.store.disk.LocalDisk;
import io.sluice.store.format.ObjectName;
import io.sluice.testing.ArchivedOrders;
import io.sluice.testing.TestCluster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each replica keeps the archive in a folder of its own. */
class ArchiveOnClusterTest {
    @TempDir
    Path directory;

    @Test
    void everyReplicaGetsTheObjectsAndANewOneDoesBeforeItIsInSync() throws Exception {
        try (TestCluster cluster = TestCluster.replicated(directory, ArchivedOrders.settings(List.of()))) {
            ArchivedOrders orders = new ArchivedOrders(cluster.http(0));
            orders.send(cluster.http(0), 60);
            ArchivedOrders.awaitArchived(cluster.http(0));
            Set<ObjectName> first = folder(cluster, 0).names();
            assertThat(List.of(folder(cluster, 1).names(), folder(cluster, 2).names()))
                    .containsOnly(first);

            cluster.node(1).close();
            PathUtils.deleteDirectory(cluster.data(1));
            orders.send(cluster.http(0), 60);
            ArchivedOrders.awaitArchived(cluster.http(0));
            cluster.node(1).startAgain();
            cluster.handOver("broker-a", 1);
            cluster.node(0).close();
            assertThat(folder(cluster, 1).names())
                    .isEqualTo(folder(cluster, 0).names())
                    .hasSizeGreaterThan(first.size());

            // What is spoilt here is read from the replica that is left.
            Path object = folder(cluster, 1).fileOf(first.iterator().next());
            byte[] bytes = Files.readAllBytes(object);
            bytes[bytes.length - 1] ^= 1;
            Files.write(object, bytes);
            await().atMost(TestCluster.PATIENCE).untilAsserted(() -> orders.check(cluster.http(1)));
            assertThat(cluster.http(1).get("alerts").json().findValuesAsText("kind"))
                    .doesNotContain("data-lost");

            checkBackup(cluster);
            cluster.node(0).startAgain();
            Cli.to(cluster.node(1)).ok("topic delete orders --yes");
            await().atMost(TestCluster.PATIENCE)
                    .untilAsserted(() -> assertThat(List.of(
                                    folder(cluster, 0).names(),
                                    folder(cluster, 1).names(),
                                    folder(cluster, 2).names()))
                            .allMatch(Set::isEmpty));
        }
    }

    private void checkBackup(TestCluster cluster) {
        for (int node : List.of(1, 2)) {
            String backup = directory.resolve("backup-" + node).toString();
            Cli.execute("", "store", "backup", cluster.data(node).toString(), backup)
                    .expect(0);
            assertThat(Cli.execute("", "store", "verify", backup)
                            .expect(node == 1 ? 1 : 0)
                            .out())
                    .contains((node == 1 ? 119 : 120) + " messages in ");
        }
    }

    private static FolderStore folder(TestCluster cluster, int node) {
        return FolderStore.in(
                new LocalDisk(), cluster.data(node).resolve(node == 0 ? "commitlog" : "commitlog-broker-a"));
    }
}
