package io.sluice.rocketmq;

import io.netty.buffer.Unpooled;
import io.sluice.broker.group.Member;
import io.sluice.broker.group.Standing;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupTopics;
import io.sluice.model.Filter;
import io.sluice.model.SluiceException;
import io.sluice.model.SqlFilter;
import io.sluice.model.StartAt;
import io.sluice.rocketmq.codec.JsonBodies;
import io.sluice.rocketmq.codec.RequestCode;
import io.sluice.store.format.QueueKey;
import io.sluice.wire.frame.Connection;
import io.sluice.wire.frame.Fields;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Context;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A RocketMQ consumer in one group, as its heartbeats describe it. */
final class StockMember implements Member.SelfAssigning {
    private static final int MAX_QUEUES_NOTED = 100_000;

    private static final Filter NOTHING = SqlFilter.parse("FALSE");

    /** {@code refusal} says what is wrong with its SQL, if anything is. */
    private record Subscribed(Filter filter, @Nullable SluiceException refusal, long version, long sinceMs) {
        static Subscribed of(Heartbeat.Subscription told, long sinceMs) {
            try {
                Filter filter = StockFilters.parse(told.expressionType(), told.subString());
                return new Subscribed(filter, null, told.subVersion(), sinceMs);
            } catch (SluiceException refusal) {
                return StockFilters.isSql(told.expressionType())
                        ? new Subscribed(NOTHING, refusal, told.subVersion(), sinceMs)
                        : new Subscribed(Filter.ALL, null, told.subVersion(), sinceMs); // the client applies its tags
            }
        }
    }

    private final String id;
    private final Group group;
    private final Frame heartbeat;
    private final Connection connection;
    private final Context context;
    private final AtomicBoolean noticeDue = new AtomicBoolean();

    private volatile Map<String, Subscribed> topics = Map.of();
    private final Map<QueueKey, Long> readAtMs = new ConcurrentHashMap<>();
    private volatile Map<String, Filter> interests = Map.of();
    private final Map<QueueKey, Long> reached = new ConcurrentHashMap<>();
    private volatile Set<String> readInPart = Set.of();
    private volatile boolean startsAtEnd;
    private volatile boolean readsAlone;
    private volatile boolean ended;
    private volatile Standing standing = Standing.ACTIVE;

    /** Notices are written in the encoding of {@code heartbeat}. */
    StockMember(String id, Group group, Frame heartbeat, Connection connection, Context context) {
        this.id = id;
        this.group = group;
        this.heartbeat = heartbeat;
        this.connection = connection;
        this.context = context;
    }

    @Override
    public String id() {
        return id;
    }

    @Override
    public InetSocketAddress address() {
        return connection.remoteAddress();
    }

    @Override
    public Map<String, Filter> interests() {
        return interests;
    }

    @Override
    public boolean readsAlone() {
        return readsAlone;
    }

    @Override
    public long readAtMs(QueueKey queue) {
        return readAtMs.getOrDefault(queue, 0L);
    }

    void noteRead(QueueKey queue) {
        if (readAtMs.size() >= MAX_QUEUES_NOTED) {
            readAtMs.clear(); // those that it still reads are soon back
        }
        readAtMs.put(queue, System.currentTimeMillis());
    }

    @Override
    public @Nullable Long reached(QueueKey queue) {
        return reached.get(queue);
    }

    boolean readsInPart(String topic) {
        return readInPart.contains(topic);
    }

    void noteReached(QueueKey queue, long offset) {
        reached.put(queue, offset);
    }

    Standing standing() {
        return standing;
    }

    boolean hasEnded() {
        return ended;
    }

    /** The protocol cannot say so. The client's next heartbeat makes it a member again, if it may be one. */
    @Override
    public void onEnded(SluiceException reason) {
        ended = true;
    }

    Group group() {
        return group;
    }

    Set<String> topics() {
        return topics.keySet();
    }

    /** Returns whether its topics or tags have changed. */
    boolean update(Heartbeat.Consumer consumer, long nowMs) {
        Map<String, Subscribed> before = topics;
        Map<String, Subscribed> after = new HashMap<>();
        long startedAtMs = consumer.startedAtMs(nowMs);
        for (Heartbeat.Subscription subscription : JsonBodies.items(consumer.subscriptionDataSet())) {
            if (subscription.topic() != null) {
                Subscribed known = before.get(subscription.topic());
                long firstMs = before.isEmpty() ? startedAtMs : subscription.madeAtMs(nowMs);
                long sinceMs = known != null ? known.sinceMs() : firstMs;
                after.put(subscription.topic(), Subscribed.of(subscription, sinceMs));
            }
        }
        startsAtEnd = consumer.startsAtEnd();
        topics = after;
        readsAlone = consumer.isBroadcast();
        Map<String, Filter> was = interests;
        interests = after.entrySet().stream()
                .filter(each -> !each.getKey().startsWith(GroupTopics.RETRY_PREFIX))
                .collect(Collectors.toUnmodifiableMap(
                        Map.Entry::getKey, each -> each.getValue().filter()));
        return !interests.equals(was) || !after.keySet().equals(before.keySet());
    }

    /** Null unless the last heartbeat had this version of the subscription. Throws if its SQL is wrong. */
    @Nullable
    Filter filter(String topic, long version) {
        Subscribed subscribed = topics.get(topic);
        if (subscribed == null || subscribed.version() != version) {
            return null;
        }
        if (subscribed.refusal() != null) {
            throw subscribed.refusal();
        }
        return subscribed.filter();
    }

    /**
     * "The end" is where it was when the application subscribed. The client may find the topic, and this broker, half a
     * minute later, and must not miss what was sent in between.
     */
    @Override
    public @Nullable StartAt startIn(String topic) {
        Subscribed subscribed = topics.get(topic);
        return subscribed != null && startsAtEnd ? new StartAt(subscribed.sinceMs()) : null;
    }

    @Override
    public void onMembersChanged(Standing now, Set<String> inPart) {
        standing = now;
        readInPart = inPart;
        if (inPart.isEmpty()) {
            reached.clear();
        }
        if (noticeDue.compareAndSet(false, true)) {
            context.runOnContext(ignored -> {
                noticeDue.set(false);
                connection.send(notice());
            });
        }
    }

    private Frame notice() {
        return new Frame(
                heartbeat.encoding(),
                Frame.Kind.ONE_WAY,
                RequestCode.MEMBERS_CHANGED,
                heartbeat.version(),
                0,
                null,
                new Fields().put("consumerGroup", group.name()),
                Unpooled.EMPTY_BUFFER);
    }
}
