package io.sluice.broker.lease;

import io.sluice.broker.api.MessageLeases;
import io.sluice.broker.api.PopTerms;
import io.sluice.model.Attributes;
import io.sluice.model.Filter;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What is left of a request. The message that reaches {@code bytes} is the last. */
record ReceiveLimits(
        Filter filter,
        int count,
        int bytes,
        long leaseMs,
        @Nullable PopTerms pop,
        @Nullable Set<String> liteTopics) {
    ReceiveLimits less(List<MessageLeases.Leased> granted) {
        long sizeBytes =
                granted.stream().mapToLong(entry -> entry.message().sizeBytes()).sum();
        return new ReceiveLimits(filter, count - granted.size(), (int) (bytes - sizeBytes), leaseMs, pop, liteTopics);
    }

    ReceiveLimits atMost(int messages) {
        return new ReceiveLimits(filter, Math.min(count, messages), bytes, leaseMs, pop, liteTopics);
    }

    /** What the client takes at all. Other clients take whatever the group wants. */
    Filter takes() {
        return pop == null ? Filter.ALL : filter;
    }

    boolean is(PopTerms.Kind kind) {
        return pop != null && pop.kind() == kind;
    }

    boolean takesLiteTopicOf(Attributes message) {
        return liteTopics == null || liteTopics.contains(LiteBacklog.nameOf(message));
    }
}
