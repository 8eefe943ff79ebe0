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
            QuorumStatus attendance) {
        Predicate<VoterIncarnation> isUp = seat -> attendance.hasMajorityOf(List.of(seat.number()));
        List<VoterIncarnation> leaving = voters.stream()
                .filter(seat -> !wanted.contains(seat))
                .sorted(Comparator.comparing(leader::equals))
                .toList();
        // A voter that is gone only raises the majority, and one that is there holds it up until its successor votes.
        Stream<List<VoterIncarnation>> steps = Stream.of(
                        leaving.stream().filter(isUp.negate()).map(seat -> without(voters, seat)),
                        wanted.stream()
                                .filter(seat -> !voters.contains(seat))
                                .filter(isUp)
                                .map(seat -> with(voters, seat)),
                        leaving.stream().filter(isUp).map(seat -> without(voters, seat)))
                .flatMap(Function.identity());
        return steps.filter(step -> attendance.hasMajorityOf(
                        step.stream().map(VoterIncarnation::number).toList()))
                .findFirst()
                .orElse(null);
    }

    private static List<VoterIncarnation> with(List<VoterIncarnation> voters, VoterIncarnation seat) {
        return Stream.concat(voters.stream(), Stream.of(seat)).toList();
    }

    private static List<VoterIncarnation> without(List<VoterIncarnation> voters, VoterIncarnation seat) {
        return voters.stream().filter(other -> !other.equals(seat)).toList();
    }
}
