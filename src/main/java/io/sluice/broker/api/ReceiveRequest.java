package io.sluice.broker.api;

import io.netty.util.NetUtil;
import io.sluice.model.Address;
import io.sluice.model.Filter;
import io.sluice.model.StartAt;
import io.sluice.wire.Consumption;
import java.net.InetSocketAddress;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Asks a broker for a group's next messages.
 *
 * @param member all who give one name are one member, and share its messages; null for a member of a shared group
 *     that has joined it over a connection
 * @param startMs as in {@link StartAt}
 * @param limit 0 takes none, and waits up to {@code waitMs} until there may be some
 * @param timeoutMs after which a message that is not acknowledged has failed; 0 leaves it to the subscription
 * @param liteTopics the only ones that it takes messages of; null if it takes any
 */
public record ReceiveRequest(
        String group,
        long topicId,
        @Nullable String member,
        Filter tags,
        long startMs,
        int limit,
        long waitMs,
        long timeoutMs,
        Address from,
        @Nullable PopTerms pop,
        @Nullable Set<String> liteTopics) {
    /** For a member of a shared group. */
    public static ReceiveRequest over(
            InetSocketAddress from,
            String group,
            long topicId,
            Filter filter,
            StartAt start,
            int limit,
            long leaseMs,
            @Nullable PopTerms pop) {
        return new ReceiveRequest(
                group,
                topicId,
                null,
                filter,
                start.timeMs(),
                Math.min(limit, Consumption.MAX_RECEIVED),
                0,
                leaseMs,
                Client.addressOf(from),
                pop,
                null);
    }

    public ReceiveRequest waiting(long forMs) {
        return new ReceiveRequest(group, topicId, member, tags, startMs, 0, forMs, timeoutMs, from, pop, liteTopics);
    }

    public boolean isForRetries() {
        return pop != null && pop.kind() == PopTerms.Kind.RETRIES;
    }

    public boolean isGrpc() {
        return pop != null && pop.kind() == PopTerms.Kind.GRPC;
    }

    public InetSocketAddress caller() {
        return new InetSocketAddress(NetUtil.createInetAddressFromIpAddressString(from.host()), from.port());
    }
}
