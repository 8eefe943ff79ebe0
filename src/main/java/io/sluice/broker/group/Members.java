package io.sluice.broker.group;

import io.sluice.broker.topic.OpenTopic;
import io.sluice.broker.topic.OpenTopics;
import io.sluice.catalog.Group;
import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.model.StartAt;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The members of every group, as this broker sees them. None of it is durable: members join again when they reconnect.
 * One lock guards it, which no send or fetch ever takes.
 */
public final class Members implements OpenTopics.Listener {
    private static final int MAX_PER_GROUP = 10_000;

    /** One group. Its shares go by topic id, and each has at least one member. */
    private record Roster(Set<Member.SelfAssigning> selfAssigning, Map<Long, Share> shares) {
        Stream<Member> members() {
            return Stream.concat(
                    selfAssigning.stream(), shares.values().stream().flatMap(share -> share.members().stream()));
        }

        List<String> ids() {
            return members().map(Member::id).distinct().sorted().toList();
        }
    }

    private final String broker;
    private final OpenTopics topics;
    private final Map<Long, Roster> rosters = new HashMap<>();
    private long lastToken;

    public Members(String broker, OpenTopics topics) {
        this.broker = broker;
        this.topics = topics;
    }

    /** An assigned member takes the place of one with the same id, which is its own earlier connection. */
    public synchronized void join(Group group, Member member) {
        Names.checkClientId(member.id());
        if (member instanceof Member.Assigned assigned && topics.find(assigned.topicId()) == null) {
            throw deleted();
        }
        Roster roster = rosters.computeIfAbsent(group.id(), id -> new Roster(new HashSet<>(), new HashMap<>()));
        if (roster.members().count() >= MAX_PER_GROUP) {
            throw new SluiceException(
                    ErrorCode.LIMIT_REACHED,
                    "The group '%s' has its limit of %s members.".formatted(group.name(), MAX_PER_GROUP));
        }
        if (member instanceof Member.Assigned assigned) {
            Share share =
                    roster.shares().computeIfAbsent(assigned.topicId(), id -> new Share(broker, () -> ++lastToken));
            Member.Assigned replaced = share.add(assigned);
            if (replaced != null) {
                replaced.onEnded(new SluiceException(ErrorCode.NOT_OWNER, "The member has subscribed again."));
            }
        } else {
            roster.selfAssigning().add((Member.SelfAssigning) member);
        }
        changed(roster, member);
    }

    /** The member's last commits must be done, because the next owners start from them. */
    public synchronized void leave(Group group, Member member) {
        Roster roster = rosters.get(group.id());
        if (roster != null && remove(roster, member)) {
            changed(roster, member);
            if (roster.members().findAny().isEmpty()) {
                rosters.remove(group.id());
            }
        }
    }

    /** Gives back a queue that was revoked. As with {@link #leave}, its last commit must be done. */
    public synchronized void release(Group group, long topicId, int queue, long token) {
        Roster roster = rosters.get(group.id());
        Share share = roster == null ? null : roster.shares().get(topicId);
        if (share != null) {
            share.release(queue, token);
        }
    }

    /** Sorted, each once. */
    public synchronized List<String> ids(Group group) {
        Roster roster = rosters.get(group.id());
        return roster == null ? List.of() : roster.ids();
    }

    /** The earliest start in the topic that any self-assigning member has left to the broker. */
    public synchronized @Nullable StartAt startIn(Group group, String topic) {
        Roster roster = rosters.get(group.id());
        return roster == null
                ? null
                : roster.selfAssigning().stream()
                        .map(member -> member.startIn(topic))
                        .filter(Objects::nonNull)
                        .min(Comparator.comparingLong(StartAt::timeMs))
                        .orElse(null);
    }

    @Override
    public synchronized void onOpen(OpenTopic topic) {
        rosters.values().forEach(roster -> rebalance(roster, topic.id()));
    }

    @Override
    public synchronized void onClose(OpenTopic topic) {
        for (Roster roster : rosters.values()) {
            Share share = roster.shares().remove(topic.id());
            if (share != null) {
                share.members().forEach(member -> member.onEnded(deleted()));
                changedForAll(roster);
            }
        }
        rosters.values().removeIf(roster -> roster.members().findAny().isEmpty());
    }

    private static boolean remove(Roster roster, Member member) {
        if (!(member instanceof Member.Assigned assigned)) {
            return roster.selfAssigning().remove((Member.SelfAssigning) member);
        }
        Share share = roster.shares().get(assigned.topicId());
        boolean removed = share != null && share.remove(assigned);
        if (share != null && share.members().isEmpty()) {
            roster.shares().remove(assigned.topicId());
        }
        return removed;
    }

    /** The averaging rule counts the members of every topic; hashing counts only those of one. */
    private void changed(Roster roster, Member member) {
        if (member instanceof Member.Assigned assigned && roster.selfAssigning().isEmpty()) {
            rebalance(roster, assigned.topicId());
        } else {
            changedForAll(roster);
        }
    }

    private void changedForAll(Roster roster) {
        roster.shares().keySet().forEach(topicId -> rebalance(roster, topicId));
        roster.selfAssigning().forEach(Member.SelfAssigning::onMembersChanged);
    }

    private void rebalance(Roster roster, long topicId) {
        Share share = roster.shares().get(topicId);
        OpenTopic topic = topics.find(topicId);
        if (share != null && topic != null) {
            Set<String> selfAssigning =
                    roster.selfAssigning().stream().map(Member::id).collect(Collectors.toSet());
            share.rebalance(topic, roster.ids(), selfAssigning);
        }
    }

    private static SluiceException deleted() {
        return new SluiceException(ErrorCode.NO_SUCH_TOPIC, "The topic has been deleted, or has left this broker.");
    }
}
