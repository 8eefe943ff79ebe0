package io.sluice.protocol.grpc;

import io.sluice.broker.api.Client;
import io.sluice.broker.api.MessageLeases;
import io.sluice.broker.api.PopTerms;
import io.sluice.broker.api.ReceiveRequest;
import io.sluice.generated.rocketmq.ClientType;
import io.sluice.model.ErrorCode;
import io.sluice.model.Filter;
import io.sluice.model.SubscriptionSettings;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one consumer reads, by its settings and its receives, and the receives that it has open. */
final class ConsumerState {
    static final int MAX_TOPICS = 1000;
    static final int MAX_LITE_TOPICS = 2000;

    /** What a name in a set takes of the heap. */
    static final int NAME_BYTES = 200;

    private static final int ENTRY_BYTES = 1024;
    private static final int BYTES_PER_FILTER_CHARACTER = 32;

    /** Short, because a wait on a broker that dies is only found out by its timeout. */
    private static final long WAIT_MS = 5000;

    private static final PopTerms TERMS = new PopTerms(SubscriptionSettings.DEFAULT_RETRIES, PopTerms.Kind.GRPC);

    /** {@code sinceMs} is when this node first heard of it. A new group or broadcast member starts there. */
    record Entry(String group, String topic, Filter filter, long sinceMs) {
        private long heapBytes() {
            return ENTRY_BYTES
                    + (long) BYTES_PER_FILTER_CHARACTER * filter.toString().length();
        }
    }

    private record Wait(String broker, ReceiveRequest request) {}

    private final GrpcClient client;
    private final Map<String, Entry> byTopic = new HashMap<>();
    private final Map<Wait, Set<Promise<MessageLeases>>> waits = new HashMap<>();
    private final Set<Runnable> receives = new HashSet<>();
    private boolean isPushed;
    private boolean knowsType;

    /** Null unless it is a lite consumer. It is replaced, and never changed, since other threads read it. */
    private @Nullable Set<String> liteTopics;

    ConsumerState(GrpcClient client) {
        this.client = client;
    }

    /** The settings list every topic. */
    void set(ClientType type, String group, Map<String, Filter> filters) {
        isPushed = type == ClientType.PUSH_CONSUMER || type == ClientType.LITE_PUSH_CONSUMER;
        for (Entry entry : all()) {
            if (!filters.containsKey(entry.topic())) {
                byTopic.remove(entry.topic());
                client.reserve(-entry.heapBytes());
            }
        }
        filters.forEach((topic, filter) -> put(group, topic, filter));
        client.describe();
        noteType(type);
    }

    /** Its settings say this, and so does each heartbeat. */
    void noteType(ClientType type) {
        if (liteTopics == null && (type == ClientType.LITE_PUSH_CONSUMER || type == ClientType.LITE_SIMPLE_CONSUMER)) {
            liteTopics = Set.of();
        }
        knowsType |= type != ClientType.CLIENT_TYPE_UNSPECIFIED;
    }

    /** Whether it is known which lite topics it reads. After a reconnect, a receive can come before that. */
    boolean knowsLiteTopics() {
        return knowsType || liteTopics != null;
    }

    /** A change is not announced before a receive has it. */
    Entry note(String group, String topic, Filter filter) {
        Entry known = byTopic.get(topic);
        if (known != null && known.group().equals(group) && known.filter().equals(filter)) {
            return known;
        }
        Entry entry = put(group, topic, filter);
        client.describe();
        wake();
        return entry;
    }

    /** Its filter may have changed since. */
    Entry latest(Entry earlier) {
        Entry now = byTopic.get(earlier.topic());
        return now != null && now.group().equals(earlier.group()) ? now : earlier;
    }

    Collection<Entry> all() {
        return List.copyOf(byTopic.values());
    }

    Set<String> liteTopics() {
        return Objects.requireNonNullElse(liteTopics, Set.of());
    }

    void setLiteTopics(Set<String> names) {
        if (!names.equals(liteTopics)) {
            client.reserve((long) (names.size() - liteTopics().size()) * NAME_BYTES);
            liteTopics = Set.copyOf(names);
            wake();
        }
    }

    ReceiveRequest request(Entry entry, long topicId, int limit, long leaseMs) {
        return new ReceiveRequest(
                entry.group(),
                topicId,
                client.id(),
                entry.filter(),
                entry.sinceMs(),
                limit,
                0,
                leaseMs,
                Client.addressOf(client.address()),
                TERMS,
                liteTopics);
    }

    /**
     * Receives that want the same share one wait, which outlasts those that another broker has answered. It forgets
     * each that is {@code done}, or it would keep their messages in memory.
     */
    Future<MessageLeases> await(String broker, Entry entry, long topicId, Future<?> done) {
        Wait key = new Wait(broker, request(entry, topicId, 0, 0).waiting(WAIT_MS));
        boolean isFirst = !waits.containsKey(key);
        Set<Promise<MessageLeases>> sharers = waits.computeIfAbsent(key, first -> new LinkedHashSet<>());
        Promise<MessageLeases> own = Promise.promise();
        sharers.add(own);
        done.onComplete(over -> sharers.remove(own));
        if (isFirst) {
            Future.succeededFuture()
                    .compose(now -> client.link(broker).receive(key.request(), () -> true))
                    .onComplete(woken -> {
                        waits.remove(key);
                        List.copyOf(sharers).forEach(each -> each.handle(woken));
                    });
        }
        return own.future();
    }

    /** Until {@code done}, {@link #wake} runs it. */
    void watch(Runnable receive, Future<?> done) {
        receives.add(receive);
        done.onComplete(over -> receives.remove(receive));
    }

    void wake() {
        List.copyOf(receives).forEach(Runnable::run);
    }

    Map<String, Client.Reading> readings() {
        Map<String, Client.Reading> readings = new HashMap<>();
        byTopic.values()
                .forEach(entry -> readings.put(
                        entry.group(), new Client.Reading(isPushed, false, Client.Start.LATEST, Map.of())));
        return readings;
    }

    private Entry put(String group, String topic, Filter filter) {
        Entry known = byTopic.get(topic);
        if (known == null && byTopic.size() >= MAX_TOPICS) {
            throw ErrorCode.LIMIT_REACHED.exception("A consumer reads at most " + MAX_TOPICS + " topics.");
        }
        Entry entry = new Entry(group, topic, filter, known == null ? System.currentTimeMillis() : known.sinceMs());
        client.reserve(entry.heapBytes() - (known == null ? 0 : known.heapBytes()));
        byTopic.put(topic, entry);
        return entry;
    }
}
