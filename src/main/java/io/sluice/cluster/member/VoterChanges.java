package io.sluice.cluster.member;

import io.sluice.cluster.QuorumStatus;
import io.sluice.cluster.raft.VoterIncarnation;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Brings Raft's voters to what the catalog wants, one at a time, and never to a set that could not elect a leader. */
final class VoterChanges {
    private VoterChanges() {}

    /** The voters after the next step, or null if there is none that is safe now. The leader goes last. */
    static @Nullable List<VoterIncarnation> next(
            List<VoterIncarnation> voters,
            List<VoterIncarnation> wanted,
            VoterIncarnation leader,
            QuorumStatus quorumStatus) {
        Predicate<VoterIncarnation> isUp = incarnation -> quorumStatus.hasMajorityOf(List.of(incarnation.number()));
        List<VoterIncarnation> leaving = voters.stream()
                .filter(incarnation -> !wanted.contains(incarnation))
                .sorted(Comparator.comparing(leader::equals))
                .toList();
        // Remove stopped voters first, which only raise the majority. Remove running ones after their successors vote.
        Stream<List<VoterIncarnation>> steps = Stream.of(
                        leaving.stream().filter(isUp.negate()).map(incarnation -> without(voters, incarnation)),
                        wanted.stream()
                                .filter(incarnation -> !voters.contains(incarnation))
                                .filter(isUp)
                                .map(incarnation -> with(voters, incarnation)),
                        leaving.stream().filter(isUp).map(incarnation -> without(voters, incarnation)))
                .flatMap(Function.identity());
        return steps.filter(step -> quorumStatus.hasMajorityOf(
                        step.stream().map(VoterIncarnation::number).toList()))
                .findFirst()
                .orElse(null);
    }

    private static List<VoterIncarnation> with(List<VoterIncarnation> voters, VoterIncarnation incarnation) {
        return Stream.concat(voters.stream(), Stream.of(incarnation)).toList();
    }

    private static List<VoterIncarnation> without(List<VoterIncarnation> voters, VoterIncarnation incarnation) {
        return voters.stream().filter(other -> !other.equals(incarnation)).toList();
    }
}
