package io.sluice.catalog.command;

import io.sluice.model.ErrorCode;
import io.sluice.model.Limits;
import io.sluice.model.SluiceException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where an operator wants a topic. With nothing given, a new one goes on every eligible broker, and an old one stays.
 *
 * @param brokers all that it is to be on; empty if they are not named
 * @param cluster keeps it to the brokers with this {@code brokerClusterName}
 * @param totalQueues on all its brokers together
 * @param messagesPerDay another way to give the total
 */
public record Placing(
        List<String> brokers,
        @Nullable String cluster,
        @Nullable Integer totalQueues,
        @Nullable Long messagesPerDay) {
    public static final Placing DEFAULT = new Placing(List.of(), null, null, null);
    public static final int MAX_TOTAL_QUEUES = Limits.MAX_QUEUES_PER_BROKER;
    public static final long MESSAGES_PER_QUEUE = 1_000_000;

    public Placing {
        brokers = brokers.stream().distinct().toList();
        if (totalQueues != null && messagesPerDay != null) {
            throw invalid("Give totalQueues or messagesPerDay, not both.");
        }
        if (totalQueues != null && (totalQueues < 1 || totalQueues > MAX_TOTAL_QUEUES)) {
            throw invalid("totalQueues is %s. It must be from 1 to %s.".formatted(totalQueues, MAX_TOTAL_QUEUES));
        }
        long most = MAX_TOTAL_QUEUES * MESSAGES_PER_QUEUE;
        if (messagesPerDay != null && (messagesPerDay < 0 || messagesPerDay > most)) {
            throw invalid("messagesPerDay is %s. It must be from 0 to %s.".formatted(messagesPerDay, most));
        }
    }

    @Nullable
    Integer total() {
        return messagesPerDay == null
                ? totalQueues
                : Integer.valueOf((int) Math.max(1, messagesPerDay / MESSAGES_PER_QUEUE));
    }

    boolean choosesBrokers() {
        return !brokers.isEmpty() || cluster != null;
    }

    /** A sentence for the audit entry, if the number of queues needs one. */
    String explain() {
        return messagesPerDay == null
                ? ""
                : " It expects %s messages a day, and gets a queue for each million.".formatted(messagesPerDay);
    }

    private static SluiceException invalid(String reason) {
        return ErrorCode.INVALID_REQUEST.exception(reason);
    }
}
