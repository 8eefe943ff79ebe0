package io.sluice.broker.group;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Assigns a topic's queues, numbered across all its brokers, to members. The result depends on nothing but its
 * arguments, so brokers that see the same members agree without talking.
 */
public final class AssignmentStrategies {
    private AssignmentStrategies() {}

    /**
     * Each queue goes to the member that it hashes highest with, among those that are not full. Shares differ by at
     * most one, and a join or a leave moves few queues beyond those that must move.
     */
    static List<String> byHashing(long topicId, int queues, List<String> members) {
        long[] seeds = members.stream().mapToLong(id -> hash(topicId, id)).toArray();
        int[] loads = new int[seeds.length];
        int share = queues / seeds.length;
        int largerShares = queues % seeds.length;
        List<String> owners = new ArrayList<>(queues);
        for (int queue = 0; queue < queues; queue++) {
            int best = best(queue, seeds, loads, largerShares > 0 ? share + 1 : share);
            if (++loads[best] > share) {
                largerShares--;
            }
            owners.add(members.get(best));
        }
        return owners;
    }

    /** The default of RocketMQ's clients: a run of queues for each member in turn, the first runs one longer. */
    public static List<String> byAveraging(int queues, List<String> members) {
        int share = queues / members.size();
        int inLongerRuns = queues % members.size() * (share + 1);
        return IntStream.range(0, queues)
                .map(queue -> queue < inLongerRuns
                        ? queue / (share + 1)
                        : queues % members.size() + (queue - inLongerRuns) / share)
                .mapToObj(members::get)
                .toList();
    }

    private static int best(int queue, long[] seeds, int[] loads, int maxLoad) {
        int best = -1;
        long bestScore = 0;
        for (int member = 0; member < seeds.length; member++) {
            long score = mix(seeds[member] + queue);
            if (loads[member] < maxLoad && (best < 0 || score > bestScore)) {
                best = member;
                bestScore = score;
            }
        }
        return best;
    }

    private static long hash(long topicId, String member) {
        long hash = mix(topicId);
        for (int i = 0; i < member.length(); i++) {
            hash = mix(hash + member.charAt(i));
        }
        return hash;
    }

    /** SplitMix64's finalizer. */
    private static long mix(long value) {
        long z = (value ^ (value >>> 30)) * 0xBF58476D1CE4E5B9L;
        z = (z ^ (z >>> 27)) * 0x94D049BB133111EBL;
        return z ^ (z >>> 31);
    }
}
