package io.sluice.broker.api;

import io.sluice.model.Address;
import io.sluice.model.Names;
import io.sluice.wire.Language;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What one connection's client has said of itself. Its event loop writes it, and any thread may read it. */
public final class Client {
    public enum Kind {
        SLUICE,
        ROCKETMQ,
        /** One of RocketMQ's gRPC SDKs. */
        GRPC,
        /** It has not sent a request yet. */
        UNKNOWN
    }

    public enum Start {
        EARLIEST,
        LATEST,
        TIME
    }

    /**
     * How a client reads for a group, by its own account.
     *
     * @param pushed whether messages come to the application without its asking for them
     * @param spellings by topic, tag expressions as the application wrote them; only short ones, and not {@code *}
     */
    public record Reading(boolean pushed, boolean broadcast, Start start, Map<String, String> spellings) {}

    /**
     * A client at one moment.
     *
     * @param number of its connection; higher for each later one
     * @param id null until it has told
     * @param version as in its frames; 0 if it has sent none
     * @param release of its library, if it says that in words
     */
    public record Seen(
            long number,
            Kind kind,
            @Nullable String id,
            String address,
            int version,
            @Nullable String release,
            Language language,
            List<String> producerGroups,
            Map<String, Reading> consumerGroups,
            long sinceMs) {}

    private record Speech(Kind kind, int version, @Nullable String release, Language language) {}

    /** A Sluice client joins a group once for each topic. */
    private record Joined(Reading reading, int times) {}

    private final long number;
    private final String address;
    private final long sinceMs = System.currentTimeMillis();
    private final Map<String, Joined> consumerGroups = new ConcurrentHashMap<>();
    private volatile Speech speech = new Speech(Kind.UNKNOWN, 0, null, Language.OTHER);
    private volatile @Nullable String id;
    private volatile List<String> producerGroups = List.of();
    private volatile @Nullable ConsumerInspector inspector;

    public Client(long number, InetSocketAddress from) {
        this.number = number;
        this.address = addressOf(from).toString();
    }

    /** By its number, so that no name is looked up. */
    public static Address addressOf(InetSocketAddress peer) {
        return new Address(peer.getAddress().getHostAddress(), peer.getPort());
    }

    /** The first request counts. */
    public void noteRequest(Kind kind, int version, Language language) {
        if (speech.kind() == Kind.UNKNOWN) {
            speech = new Speech(kind, version, null, language);
        }
    }

    public void describe(Gateway.Description said) {
        speech = new Speech(Kind.GRPC, 0, said.release(), said.language());
        identify(said.id());
        setGroups(said.producerGroups(), said.consumerGroups());
    }

    public Kind kind() {
        return speech.kind();
    }

    public void identify(String clientId) {
        id = Names.checkClientId(clientId);
    }

    /** For a client that lists all its groups at once. */
    public void setGroups(List<String> producing, Map<String, Reading> consuming) {
        producerGroups = List.copyOf(producing);
        consumerGroups.keySet().retainAll(consuming.keySet());
        consuming.forEach((group, reading) -> consumerGroups.put(group, new Joined(reading, 1)));
    }

    public void join(String group, Reading reading) {
        consumerGroups.merge(group, new Joined(reading, 1), (was, now) -> new Joined(reading, was.times() + 1));
    }

    public void leave(String group) {
        consumerGroups.computeIfPresent(
                group, (same, was) -> was.times() == 1 ? null : new Joined(was.reading(), was.times() - 1));
    }

    public void setProducerGroups(List<String> groups) {
        producerGroups = List.copyOf(groups);
    }

    public void stopProducing(String group) {
        producerGroups =
                producerGroups.stream().filter(each -> !each.equals(group)).toList();
    }

    /** For a protocol in which the broker can ask its client about its consumers. */
    public void inspectWith(ConsumerInspector asked) {
        inspector = asked;
    }

    /** Null unless it has that id, consumes for the group, and can be asked. */
    public @Nullable ConsumerInspector findInspector(String group, String clientId) {
        return clientId.equals(id) && consumerGroups.containsKey(group) ? inspector : null;
    }

    public Seen seen() {
        Map<String, Reading> consuming = new TreeMap<>();
        consumerGroups.forEach((group, joined) -> consuming.put(group, joined.reading()));
        Speech now = speech;
        return new Seen(
                number,
                now.kind(),
                id,
                address,
                now.version(),
                now.release(),
                now.language(),
                producerGroups,
                consuming,
                sinceMs);
    }
}
