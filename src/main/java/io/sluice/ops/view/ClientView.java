package io.sluice.ops.view;

import io.sluice.broker.api.Client;
import io.sluice.wire.Language;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One connection to a broker.
 *
 * @param id null until the client has told it, which RocketMQ's do in their first heartbeat
 * @param version RocketMQ's release, or the version of the Sluice protocol; null, as is {@code language}, while its
 *     kind is unknown
 */
public record ClientView(
        Client.Kind kind,
        @Nullable String id,
        String address,
        @Nullable String version,
        @Nullable Language language,
        List<String> producerGroups,
        List<String> consumerGroups,
        String broker,
        Instant since) {
    /** RocketMQ numbers its releases in order from here, each after its snapshot, with ten patches and ten minors. */
    private static final int ROCKETMQ_4_SNAPSHOT = 212;

    /**
     * Part of the list.
     *
     * @param nextCursor asks for the next part; null after the last
     */
    public record Listing(List<ClientView> items, @Nullable String nextCursor, List<BrokerError> unreachable)
            implements Paged<ClientView> {}

    public static ClientView of(String broker, Client.Seen client) {
        return new ClientView(
                client.kind(),
                client.id(),
                client.address(),
                switch (client.kind()) {
                    case SLUICE -> "protocol " + client.version();
                    case ROCKETMQ -> release(client.version());
                    case GRPC -> client.release();
                    case UNKNOWN -> null;
                },
                client.kind() == Client.Kind.UNKNOWN ? null : client.language(),
                client.producerGroups(),
                List.copyOf(client.consumerGroups().keySet()),
                broker,
                Instant.ofEpochMilli(client.sinceMs()));
    }

    private static String release(int number) {
        int since4 = (number - ROCKETMQ_4_SNAPSHOT) / 2;
        return number < ROCKETMQ_4_SNAPSHOT
                ? "before 4.0"
                : "%s.%s.%s".formatted(4 + since4 / 100, since4 / 10 % 10, since4 % 10);
    }
}
