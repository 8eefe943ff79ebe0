package io.sluice.broker.client;

import io.sluice.broker.api.CallerContext;
import io.sluice.broker.api.Client;
import io.sluice.broker.api.ConsumerInspector;
import io.sluice.model.ErrorCode;
import io.sluice.model.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The clients that are connected to a broker, one for each connection. Thread-safe. */
public final class Clients {
    /** A client can have thousands of groups and subscriptions, so an answer ends once it has about this many. */
    private static final int MAX_NAMES = 50_000;

    /**
     * Which clients are wanted. Whatever is null matches all.
     *
     * @param group one that it produces or consumes for
     * @param text a part of its id or its address
     */
    public record Filter(
            Client.@Nullable Kind kind,
            @Nullable String group,
            @Nullable String text) {
        boolean accepts(Client.Seen client) {
            return (kind == null || kind == client.kind())
                    && (group == null
                            || client.producerGroups().contains(group)
                            || client.consumerGroups().containsKey(group))
                    && (text == null
                            || client.address().contains(text)
                            || (client.id() != null && client.id().contains(text)));
        }
    }

    /** In the order in which they connected. */
    public record Found(List<Client.Seen> clients, boolean more) {}

    private final AtomicLong lastNumber = new AtomicLong();
    private final ConcurrentNavigableMap<Long, Client> connected = new ConcurrentSkipListMap<>();

    /** It is forgotten when the connection closes. */
    public Client add(CallerContext caller) {
        long number = lastNumber.incrementAndGet();
        Client client = new Client(number, caller.address());
        connected.put(number, client);
        caller.closed().onComplete(done -> connected.remove(number));
        return client;
    }

    public int count() {
        return connected.size();
    }

    /** It may look at every client, so it is not for an event loop. */
    public Found find(Filter filter, long afterNumber, int limit) {
        List<Client.Seen> found = new ArrayList<>();
        int names = 0;
        for (Client client : connected.tailMap(afterNumber, false).values()) {
            Client.Seen seen = client.seen();
            if (filter.accepts(seen)) {
                if (found.size() == limit || names >= MAX_NAMES) {
                    return new Found(found, true);
                }
                found.add(seen);
                names += seen.producerGroups().size()
                        + seen.consumerGroups().values().stream()
                                .mapToInt(reading -> 1 + reading.spellings().size())
                                .sum();
            }
        }
        return new Found(found, false);
    }

    /** Of the consumer's newest connection. It may look at every client, so it is not for an event loop. */
    public ConsumerInspector inspectorOf(String group, String clientId) {
        return connected.descendingMap().values().stream()
                .flatMap(client -> Stream.ofNullable(client.findInspector(group, clientId)))
                .findFirst()
                .orElseThrow(() -> ErrorCode.NO_SUCH_CLIENT.exception(
                        "No client %s that can be asked consumes for the group %s on this broker."
                                .formatted(Text.quote(clientId), Text.quote(group))));
    }
}
