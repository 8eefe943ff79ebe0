package io.sluice.protocol.remoting;

import io.netty.buffer.Unpooled;
import io.sluice.broker.Session;
import io.sluice.broker.group.Member;
import io.sluice.broker.group.MemberState;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupTopics;
import io.sluice.model.Filter;
import io.sluice.model.SluiceException;
import io.sluice.model.SqlFilter;
import io.sluice.protocol.remoting.codec.JsonBodies;
import io.sluice.protocol.remoting.codec.RequestCode;
import io.sluice.store.format.QueueKey;
import io.sluice.wire.frame.Connection;
import io.sluice.wire.frame.Fields;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Context;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A RocketMQ consumer in one group, as its heartbeats describe it. Its VIP channel reads it from another event loop. */
final class RemotingMember implements Member.SelfAssigning {
    private static final int MAX_QUEUES_NOTED = 100_000;
    private static final Filter NOTHING = SqlFilter.parse("FALSE");

    /**
     * One topic of its last heartbeat.
     *
     * @param refusal says what is wrong with its SQL, if anything is
     * @param firstVersion the one that it had when its filter last changed; 0 if that never has
     * @param sinceMs when the first heartbeat with the topic came
     */
    record Subscribed(Filter filter, @Nullable SluiceException refusal, long version, long firstVersion, long sinceMs) {
        static Subscribed of(Heartbeat.Subscription told, @Nullable Subscribed before, long nowMs) {
            Filter filter = Filter.ALL; // for tags that cannot be read, which the client then applies itself
            SluiceException refusal = null;
            try {
                filter = RemotingFilters.parse(told.expressionType(), told.subString());
            } catch (SluiceException unreadable) {
                if (RemotingFilters.isSql(told.expressionType())) {
                    filter = NOTHING;
                    refusal = unreadable;
                }
            }
            long version = told.subVersion();
            return before == null
                    ? new Subscribed(filter, refusal, version, 0, nowMs)
                    : new Subscribed(
                            filter,
                            refusal,
                            version,
                            filter.equals(before.filter) ? before.firstVersion : version,
                            before.sinceMs);
        }
    }

    private final String id;
    private final Group group;
    private final Frame heartbeat;

    private final Connection connection;
    private final @Nullable String user;
    private final Context context;
    private final CommitGuard commits;
    private final AtomicBoolean noticeDue = new AtomicBoolean();
    private final Map<QueueKey, Long> readAtMs = new ConcurrentHashMap<>();
    private volatile Map<String, Subscribed> topics = Map.of();
    private volatile Map<String, Filter> interests = Map.of();
    private volatile boolean startsAtEnd;
    private volatile boolean isPushed;
    private volatile boolean readsAlone;
    private volatile boolean ended;
    private volatile MemberState standing = MemberState.ACTIVE;

    /** Notices are written in the encoding of {@code heartbeat}. */
    RemotingMember(String id, Group group, Frame heartbeat, Session session, CommitGuard commits) {
        this.id = id;
        this.group = group;
        this.heartbeat = heartbeat;

        this.connection = session.connection();
        this.user = connection.user();
        this.context = session.context();
        this.commits = commits;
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
    public boolean readsRetries() {
        return topics.containsKey(GroupTopics.RETRY_PREFIX + group.name());
    }

    @Override
    public long readAtMs(QueueKey queue) {
        return readAtMs.getOrDefault(queue, 0L);
    }

    @Override
    public long subscribedAtMs(String topic) {
        Subscribed subscribed = topics.get(topic);
        return subscribed == null ? Long.MAX_VALUE : subscribed.sinceMs();
    }

    /** The protocol cannot say so. The client's next heartbeat makes it a member again, if it may be one. */
    @Override
    public void onEnded(SluiceException reason) {
        ended = true;
    }

    @Override
    public void onMembersChanged(MemberState now) {
        standing = now;
        if (noticeDue.compareAndSet(false, true)) {
            context.runOnContext(ignored -> {
                noticeDue.set(false);
                connection.send(notice());
            });
        }
    }

    void noteRead(QueueKey queue) {
        if (readAtMs.size() >= MAX_QUEUES_NOTED) {
            readAtMs.clear(); // those that it still reads are soon back
        }
        readAtMs.put(queue, System.currentTimeMillis());
    }

    MemberState standing() {
        return standing;
    }

    boolean hasEnded() {
        return ended;
    }

    Group group() {
        return group;
    }

    /** Of the connection that it pulls on. */
    CommitGuard commits() {
        return commits;
    }

    boolean isPushed() {
        return isPushed;
    }

    /** As {@link Heartbeat.Consumer#startsAtEnd}. */
    boolean startsAtEnd() {
        return startsAtEnd;
    }

    /** Whether that connection may be this member's VIP channel. */
    boolean mayOwn(Connection other) {
        return address().getAddress().equals(other.remoteAddress().getAddress()) && Objects.equals(user, other.user());
    }

    @Nullable
    Subscribed subscribed(String topic) {
        return topics.get(topic);
    }

    /** Returns whether its topics or tags have changed. */
    boolean update(Heartbeat.Consumer consumer, long nowMs) {
        Map<String, Subscribed> before = topics;
        Map<String, Filter> was = interests;
        topics = subscriptions(JsonBodies.items(consumer.subscriptionDataSet()), before, nowMs);
        interests = interestsOf(topics);
        startsAtEnd = consumer.startsAtEnd();
        isPushed = consumer.isPushed();
        readsAlone = consumer.isBroadcast();
        return !interests.equals(was) || !topics.keySet().equals(before.keySet());
    }

    static Map<String, Subscribed> subscriptions(
            List<Heartbeat.Subscription> told, Map<String, Subscribed> before, long nowMs) {
        Map<String, Subscribed> byTopic = new HashMap<>();
        for (Heartbeat.Subscription subscription : told) {
            String topic = subscription.topic();
            if (topic != null) {
                byTopic.put(topic, Subscribed.of(subscription, before.get(topic), nowMs));
            }
        }
        return byTopic;
    }

    static Map<String, Filter> interestsOf(Map<String, Subscribed> topics) {
        return topics.entrySet().stream()
                .filter(each -> !each.getKey().startsWith(GroupTopics.RETRY_PREFIX))
                .collect(Collectors.toUnmodifiableMap(
                        Map.Entry::getKey, each -> each.getValue().filter()));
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
