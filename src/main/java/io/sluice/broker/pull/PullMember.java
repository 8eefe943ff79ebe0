package io.sluice.broker.pull;

import io.sluice.broker.api.CallerContext;
import io.sluice.broker.api.HeapBudget;
import io.sluice.broker.api.MemberService;
import io.sluice.broker.api.PullClient;
import io.sluice.broker.group.Member;
import io.sluice.broker.group.MemberState;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupTopics;
import io.sluice.model.Filter;
import io.sluice.model.SluiceException;
import io.sluice.store.format.QueueKey;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A self-assigning consumer in one group, as its heartbeats describe it. Its side channel is on any event loop. */
final class PullMember implements Member.SelfAssigning {
    private static final int BYTES_PER_QUEUE = 96;
    private static final int BYTES_PER_SUBSCRIPTION = 512;
    private static final int LARGE_GROUP_MEMBERS = 50;

    /** As in {@link #readAtMs}, {@link #isInPlace} and {@link #deliveredTo}. */
    private record Place(long readAtMs, boolean isChecked, long pulledFrom) {
        static final Place UNKNOWN = new Place(0, false, 0);
    }

    private final String id;
    private final Group group;
    private final CallerContext caller;
    private final PullClient client;
    private final @Nullable String user;
    private final HeapBudget.Account heap;
    private final PulledRetries retries;
    private final CommitGuard commits;
    private final AtomicBoolean noticeDue = new AtomicBoolean();
    private final Map<QueueKey, Place> places = new ConcurrentHashMap<>();
    /** By topic, when the first heartbeat with it came. */
    private volatile Map<String, Long> subscribedAtMs = Map.of();

    private volatile Map<String, Filter> interests = Map.of();

    private volatile MemberService.Membership heartbeat =
            new MemberService.Membership("", Map.of(), false, false, false);
    private volatile boolean ended;
    private volatile MemberState memberState = MemberState.ACTIVE;

    PullMember(
            String id,
            Group group,
            CallerContext caller,
            PullClient client,
            HeapBudget.Account heap,
            CommitGuard commits,
            PulledRetries retries) {
        this.heap = heap;
        this.id = id;
        this.group = group;
        this.caller = caller;
        this.client = client;
        this.user = caller.user();
        this.commits = commits;
        this.retries = retries;
    }

    @Override
    public String id() {
        return id;
    }

    @Override
    public InetSocketAddress address() {
        return caller.address();
    }

    @Override
    public boolean isForwarded() {
        return caller.isForwarded();
    }

    @Override
    public Map<String, Filter> interests() {
        return interests;
    }

    @Override
    public boolean readsAlone() {
        return heartbeat.isBroadcast();
    }

    @Override
    public long readAtMs(QueueKey queue) {
        return places.getOrDefault(queue, Place.UNKNOWN).readAtMs();
    }

    @Override
    public long deliveredTo(QueueKey queue) {
        return places.getOrDefault(queue, Place.UNKNOWN).pulledFrom();
    }

    @Override
    public long subscribedAtMs(String topic) {
        return subscribedAtMs.getOrDefault(topic, Long.MAX_VALUE);
    }

    /** The protocol cannot say so. The client's next heartbeat makes it a member again, if it may be one. */
    @Override
    public void onEnded(SluiceException reason) {
        ended = true;
    }

    /**
     * Each notice makes a client ask for the whole list. So in a large group it waits a millisecond for each member,
     * and covers the changes of that time, which holds the group to a thousand notices a second.
     */
    @Override
    public void onMembersChanged(MemberState now, int members) {
        memberState = now;
        if (!noticeDue.get() && noticeDue.compareAndSet(false, true)) {
            caller.context().runOnContext(turn -> {
                if (members < LARGE_GROUP_MEMBERS) {
                    sendNotice();
                } else {
                    caller.context().owner().setTimer(members, due -> sendNotice());
                }
            });
        }
    }

    private void sendNotice() {
        noticeDue.set(false);
        client.onMembersChanged(group.name());
    }

    /** Whether the offset that its client keeps is known to have passed nothing that its present filter accepts. */
    boolean isInPlace(QueueKey queue) {
        return places.getOrDefault(queue, Place.UNKNOWN).isChecked();
    }

    void forgetPlacesIn(long topicId) {
        places.replaceAll((queue, place) -> queue.topicId() == topicId ? new Place(place.readAtMs(), false, 0) : place);
    }

    /** Call it once, as it leaves. */
    void close() {
        retries.restart();
        heap.add(-((long) BYTES_PER_SUBSCRIPTION * subscribedAtMs.size() + (long) BYTES_PER_QUEUE * places.size()));
    }

    PulledRetries retries() {
        return retries;
    }

    void notePlace(QueueKey queue, long readAtMs, boolean isChecked, long pulledFrom) {
        if (!places.containsKey(queue)) {
            heap.add(BYTES_PER_QUEUE);
        }
        places.put(queue, new Place(readAtMs, isChecked, pulledFrom));
    }

    MemberState memberState() {
        return memberState;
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

    MemberService.Membership heartbeat() {
        return heartbeat;
    }

    /** Whether that connection may be this member's side channel. */
    boolean mayOwn(CallerContext other) {
        return address().getAddress().equals(other.address().getAddress()) && Objects.equals(user, other.user());
    }

    /** Returns whether its topics or filters have changed. */
    boolean update(MemberService.Membership told, long nowMs) {
        Map<String, Filter> was = interests;
        Map<String, Long> since = subscribedAtMs;
        heap.add((long) BYTES_PER_SUBSCRIPTION * (told.filters().size() - since.size()));
        subscribedAtMs = told.filters().keySet().stream()
                .collect(Collectors.toMap(topic -> topic, topic -> since.getOrDefault(topic, nowMs)));
        interests = withoutRetryTopics(told.filters());
        heartbeat = told;
        return !interests.equals(was);
    }

    static Map<String, Filter> withoutRetryTopics(Map<String, Filter> filters) {
        return filters.entrySet().stream()
                .filter(each -> !each.getKey().startsWith(GroupTopics.RETRY_PREFIX))
                .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));
    }
}
