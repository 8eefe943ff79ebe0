package io.sluice.cluster.member;

import io.sluice.catalog.CatalogJson;
import io.sluice.catalog.Change;
import io.sluice.catalog.journal.Journal;
import io.sluice.cluster.raft.Voter;
import io.sluice.model.ErrorCode;
import io.sluice.thread.MonotonicClock;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/** The leader's journal: changes go through this node's voter, and come back to its copy. */
record RaftJournal(RecentChanges recent, VoterLifecycle lifecycle) implements Journal {
    /** Just under what the node that asked will wait. */
    private static final long DECIDE_WITHIN_MS = 2300;

    /** {@code UNAVAILABLE} means that the change was certainly not made, and its command should be evaluated again. */
    @Override
    public void commit(Change change) {
        Voter leader = lifecycle.leading();
        long untilMs = MonotonicClock.nowMs() + DECIDE_WITHIN_MS;
        boolean made;
        try {
            made = leader != null && leader.commit(change);
        } catch (IOException e) {
            made = turnedOutMade(change, untilMs - MonotonicClock.nowMs(), e);
        }
        if (!made) {
            throw ErrorCode.UNAVAILABLE.exception("The leader has changed.");
        }
    }

    /** A leader that steps down fails the changes in flight, and its successor may commit them all the same. */
    private boolean turnedOutMade(Change change, long timeoutMs, IOException doubt) {
        List<Change> since = recent.await(change.index(), timeoutMs) ? recent.after(change.index() - 1) : null;
        if (since == null) {
            throw ErrorCode.NO_QUORUM.exception(
                    "The catalog's leader lost its quorum, so the change to '%s' may or may not have been made."
                            .formatted(change.audit().subject()),
                    doubt);
        }
        return Arrays.equals(CatalogJson.encode(since.get(0)), CatalogJson.encode(change));
    }
}
