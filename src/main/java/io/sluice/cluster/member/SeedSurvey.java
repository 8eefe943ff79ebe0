package io.sluice.cluster.member;

import io.sluice.catalog.Catalog;
import io.sluice.cluster.member.PeerBodies.Status;
import io.sluice.model.Address;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides from the seeds' responses whether a starting node joins, founds a cluster, waits or stops.
 *
 * @param answers by the address that was asked, from the seeds and perhaps others
 */
record SeedSurvey(Status own, Catalog catalog, Map<Address, Status> answers) {
    /** The leader of its cluster, or of any if it is empty. */
    @Nullable
    Status leader() {
        return answers.values().stream()
                .filter(status -> status.leads() && (own.index() == 0 || isOurs(status)))
                .findAny()
                .orElse(null);
    }

    /** Whether no seed was ever in a cluster, and this node has the newest catalog among them. */
    boolean mayFound() {
        return own.seeds().contains(own.address())
                && areAllNew()
                && own.nodeId()
                        .equals(seeds().max(
                                        Comparator.comparingLong(Status::index).thenComparing(Status::nodeId))
                                .orElseThrow()
                                .nodeId());
    }

    /** How many different brokers the seeds have. */
    long brokers() {
        return seeds().map(Status::broker).filter(Objects::nonNull).distinct().count();
    }

    /** Why this node must not go on, if there is a reason that waiting will not remove. */
    @Nullable
    String refusal() {
        for (Address seed : own.seeds()) {
            Status status = answers.get(seed);
            if (status != null && status.process().equals(own.process()) && !seed.equals(own.address())) {
                return "clusterMembers lists this node as %s, but it takes its address to be %s. Set clusterHost=%s."
                        .formatted(seed, own.address(), seed.host());
            }
        }
        return areAllNew() ? disagreement() : foreignCluster();
    }

    /** What it is waiting for, when there is neither a leader nor a refusal. */
    String awaited() {
        List<Address> silent = Stream.concat(
                        own.seeds().stream(),
                        catalog.voters().map(voter -> voter.member().address()))
                .distinct()
                .filter(address -> !answers.containsKey(address))
                .toList();
        String what = answers.values().stream().anyMatch(Status::clustered)
                ? "a quorum of the catalog's voters"
                : "all of the clusterMembers, to found the cluster";
        return what + (silent.isEmpty() ? "" : ". There is no answer from " + silent);
    }

    private boolean areAllNew() {
        return answers.keySet().containsAll(own.seeds()) && seeds().noneMatch(Status::clustered);
    }

    /** Seeds with different lists might found two clusters, and of two catalogs one would be lost. */
    private @Nullable String disagreement() {
        for (Status other : seeds().toList()) {
            if (own.seeds().contains(own.address())
                    && !Set.copyOf(other.seeds()).equals(Set.copyOf(own.seeds()))) {
                return "clusterMembers is %s here, but %s at %s. To found a cluster they must agree."
                        .formatted(own.seeds(), other.seeds(), other.address());
            }
            if (own.index() > 0 && other.index() > 0 && !isOurs(other)) {
                return """
                        This node and %s have data from different installations. Only one can bring its data to a new \
                        cluster: give the other an empty storePathRootDir.\
                        """.formatted(other.address());
            }
        }
        return null;
    }

    /** A node of another cluster at a known address is ignored, unless such nodes are the majority of the seeds. */
    private @Nullable String foreignCluster() {
        List<Status> foreign =
                seeds().filter(status -> status.clustered() && !isOurs(status)).toList();
        boolean outnumbered = foreign.size()
                > seeds().filter(status -> status.clustered() && isOurs(status)).count();
        boolean unknown = foreign.stream()
                .anyMatch(status -> catalog.members()
                        .noneMatch(node -> node.member().address().equals(status.address())));
        if (own.index() == 0 || !(outnumbered || unknown)) {
            return null;
        }
        return """
                This data directory is from another installation than the cluster at %s: its cluster id is %s, not %s. \
                Check clusterMembers, or use an empty storePathRootDir.\
                """.formatted(
                foreign.get(0).address(), own.clusterId(), foreign.get(0).clusterId());
    }

    private boolean isOurs(Status other) {
        return other.clusterId().equals(own.clusterId());
    }

    private Stream<Status> seeds() {
        return own.seeds().stream().map(answers::get).filter(Objects::nonNull);
    }
}
