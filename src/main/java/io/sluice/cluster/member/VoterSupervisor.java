package io.sluice.cluster.member;

import io.sluice.cluster.raft.Voter;
import io.sluice.cluster.raft.VoterIncarnation;
import io.sluice.thread.Threads;
import java.io.IOException;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps this node's voter as the catalog wants it, and on the leader also Raft's set of voters. It runs on its own
 * thread until {@code ended}.
 */
record VoterSupervisor(
        LocalMember self, VoterLifecycle lifecycle, Leader leader, LeaderLink link, BooleanSupplier ended)
        implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(VoterSupervisor.class);
    private static final long LOOK_EVERY_MS = 100;

    @Override
    public void run() {
        String lastFailure = "";
        while (!ended.getAsBoolean()) {
            try {
                lifecycle.followCatalog(link.voters());
                changeVotersIfLeading();
                lastFailure = "";
            } catch (IOException | RuntimeException e) {
                if (!e.toString().equals(lastFailure)) {
                    LOG.warn("The catalog's voters could not be changed yet: {}", e.toString());
                }
                lastFailure = e.toString();
            }
            Threads.pause(LOOK_EVERY_MS);
        }
    }

    private void changeVotersIfLeading() throws IOException {
        Voter voter = lifecycle.leading();
        if (voter != null && voter.areVotersSettled()) {
            List<VoterIncarnation> wanted =
                    self.copy().catalog().voters().map(VoterIncarnation::of).toList();
            List<VoterIncarnation> next =
                    VoterChanges.next(voter.voters(), wanted, voter.incarnation(), leader.quorumStatus());
            if (next != null && !next.contains(voter.incarnation())) {
                voter.handOver(next);
            } else if (next != null) {
                voter.changeVoters(next);
                LOG.info(
                        "The catalog's voters are {}",
                        next.stream().map(VoterIncarnation::address).toList());
            }
        }
    }
}
