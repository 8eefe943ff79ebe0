package io.sluice.store.state;

import io.sluice.heap.HeapLimit;
import io.sluice.model.Text;
import java.util.HashMap;
import java.util.Map;

/**
 * Divides a table's {@link HeapLimit} among publishers. Each may have as many entries as are still free, so one alone
 * gets half, and there is always room for another. Only the writer thread uses it.
 */
public final class Shares {
    /** No entry weighs more: its texts are bounded. */
    private static final int MAX_WEIGHT = 8;

    /**
     * What one entry takes.
     *
     * @param user empty if access is not controlled, and then the topic stands for the publisher
     */
    public record Claim(String user, long topicId, int weight) {
        private Publisher publisher() {
            return new Publisher(user, user.isEmpty() ? topicId : 0);
        }
    }

    private record Publisher(String user, long topicId) {}

    private final HeapLimit limit;
    private final Map<Publisher, Integer> used = new HashMap<>();
    private int total;

    Shares(HeapLimit limit) {
        this.limit = limit;
    }

    /** Whether it fits even if {@code staged} other entries come first, whoever they belong to. */
    public boolean fits(Claim claim, int staged) {
        int otherWeight = staged * MAX_WEIGHT;
        int own = used.getOrDefault(claim.publisher(), 0) + otherWeight + claim.weight;
        return own <= limit.max() - total - otherWeight - claim.weight;
    }

    /** Why the claim does not fit, as the end of a sentence. */
    public String describe(Claim claim) {
        return "%s has %s entries, and may have only as many as remain free for others: %s"
                .formatted(
                        claim.user.isEmpty() ? "the topic" : Text.quote(claim.user),
                        used.getOrDefault(claim.publisher(), 0),
                        limit.describe());
    }

    void add(Claim claim) {
        total += claim.weight;
        used.merge(claim.publisher(), claim.weight, Integer::sum);
    }

    void remove(Claim claim) {
        total -= claim.weight;
        used.computeIfPresent(claim.publisher(), (same, was) -> was > claim.weight ? was - claim.weight : null);
    }
}
