package io.sluice.cluster.member;

import io.sluice.catalog.Membership;
import io.sluice.catalog.Node;
import io.sluice.catalog.journal.LocalJournal;
import io.sluice.cluster.ClusterOptions;
import io.sluice.store.DataDirectory;
import io.sluice.store.format.Damage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * This node's settings, data directory and copy of the catalog, which the parts of its membership share.
 *
 * @param damage is told of damage in the voter's files
 */
record LocalMember(ClusterOptions options, DataDirectory directory, LocalJournal copy, Consumer<Damage> damage) {
    String id() {
        return directory.nodeId().toString();
    }

    /** This node's membership, as its own copy of the catalog has it. */
    @Nullable
    Membership membership() {
        Node node = copy.catalog().findNode(id());
        return node == null ? null : node.membership();
    }

    long wantedIncarnation() {
        Membership membership = membership();
        return membership == null ? Membership.NO_VOTE : membership.incarnation();
    }
}
