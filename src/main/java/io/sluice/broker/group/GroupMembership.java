package io.sluice.broker.group;

import io.sluice.broker.topic.OpenTopic;
import io.sluice.broker.topic.OpenTopics;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupSettings;
import io.sluice.model.Filter;
import io.sluice.store.state.Reader;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A group's members at one moment: who may read, and what those that assign for themselves are told of the others.
 *
 * <p>RocketMQ's clients divide a topic among all the members that they are told of, so one that wants other topics or
 * tags would leave its part unread. Each is therefore told only of those that read all that it reads. Where members
 * disagree some messages come twice, and none is left out.
 */
final class GroupMembership {
    /** Self-assigning members that want the same, and the sorted ids of all among whom they divide it. */
    record Cohort(Map<String, Filter> interests, Set<String> ids, List<String> told) {}

    private final Map<Member, MemberState> memberStates = new HashMap<>();
    private final Map<Member, Map<String, Filter>> interests = new LinkedHashMap<>();
    private final Map<Map<String, Filter>, Cohort> cohorts = new HashMap<>();
    private final Map<String, Set<Filter>> filters = new HashMap<>();
    private final Group group;
    private final OpenTopics topics;
    private final GroupSelectors selectors;

    GroupMembership(Group group, Stream<Member> members, OpenTopics topics, GroupSelectors selectors, long nowMs) {
        this.group = group;
        this.selectors = selectors;
        this.topics = topics;
        members.sorted(Comparator.comparing(Member::id)).forEach(member -> interests.put(member, interestsOf(member)));
        Map<String, Set<String>> activeByTopic = new HashMap<>();
        interests.keySet().forEach(member -> memberStates.put(member, admit(member, activeByTopic, nowMs)));
        sharing()
                .forEach(member -> wants(member)
                        .forEach((topic, filter) -> filters.computeIfAbsent(topic, first -> new HashSet<>())
                                .add(filter)));
    }

    /** By id. */
    Set<Member> members() {
        return interests.keySet();
    }

    /** By id, and with each client once, though it may be connected both directly and through replicas. */
    List<Member> clients() {
        Set<String> ids = members().stream()
                .filter(member -> !member.isForwarded())
                .map(Member::id)
                .collect(Collectors.toCollection(HashSet::new));
        return members().stream()
                .filter(member -> !member.isForwarded() || ids.add(member.id()))
                .toList();
    }

    MemberState stateOf(Member member) {
        return Objects.requireNonNull(memberStates.get(member));
    }

    Map<String, Filter> wants(Member member) {
        return interests.getOrDefault(member, Map.of());
    }

    /** The active members that divide the group's messages among them. */
    Stream<Member> sharing() {
        return members().stream()
                .filter(member -> stateOf(member) == MemberState.ACTIVE)
                .filter(member -> member instanceof Member.SelfAssigning puller
                        ? !puller.readsAlone()
                        : group.mode() != GroupSettings.Mode.BROADCAST);
    }

    /** Sorted, each once. {@code asker} is null for a client that is no member. */
    List<String> idsFor(@Nullable Member asker) {
        return asker != null && memberStates.get(asker) == MemberState.ACTIVE
                ? cohortOf(wants(asker)).told()
                : sharing().map(Member::id).distinct().toList();
    }

    boolean isWanted(String topic) {
        return filters.containsKey(topic);
    }

    boolean isHere(String topic) {
        return topics.find(topic) != null;
    }

    List<Cohort> cohortsOf(String topic) {
        return sharing()
                .filter(Member.SelfAssigning.class::isInstance)
                .map(this::wants)
                .filter(wanted -> wanted.containsKey(topic))
                .distinct()
                .map(this::cohortOf)
                .toList();
    }

    /** The filters of those that share the topic, and of those that are expected back, each once. */
    List<Filter> filtersOf(OpenTopic topic) {
        Set<Filter> all = new HashSet<>(filters.getOrDefault(topic.name(), Set.of()));
        selectors.of(Reader.group(group.id(), topic.id())).forEach(selector -> all.add(selector.filter()));
        return List.copyOf(all);
    }

    /** By the id of each topic here, the different selectors that the members have in it. */
    Map<Long, Set<Selector>> selections() {
        Map<Long, Set<Selector>> selections = new HashMap<>();
        sharing()
                .forEach(member -> wants(member).forEach((name, filter) -> {
                    OpenTopic topic = topics.find(name);
                    if (topic != null) {
                        selections
                                .computeIfAbsent(topic.id(), first -> new HashSet<>())
                                .add(new Selector(name, filter));
                    }
                }));
        return selections;
    }

    static boolean covers(@Nullable Filter wide, Filter narrow) {
        return wide != null && wide.covers(narrow);
    }

    private Map<String, Filter> interestsOf(Member member) {
        if (member instanceof Member.Assigned assigned) {
            OpenTopic topic = topics.find(assigned.topicId());
            return topic == null ? Map.of() : Map.of(topic.name(), assigned.filter());
        }
        return ((Member.SelfAssigning) member).interests();
    }

    /** Members come in the order of their ids, so that every broker lets the same ones stand by. */
    private MemberState admit(Member member, Map<String, Set<String>> activeByTopic, long nowMs) {
        MemberState memberState = MemberState.of(group, member.id(), member.address(), nowMs);
        int cap = group.settings().maxMembers();
        if (memberState != MemberState.ACTIVE || cap == 0) {
            return memberState;
        }
        List<Set<String>> rivals = wants(member).keySet().stream()
                .map(topic -> activeByTopic.computeIfAbsent(topic, first -> new HashSet<>()))
                .toList();
        if (!rivals.isEmpty() && rivals.stream().allMatch(ids -> ids.size() >= cap && !ids.contains(member.id()))) {
            return MemberState.STANDBY;
        }
        rivals.forEach(ids -> ids.add(member.id()));
        return MemberState.ACTIVE;
    }

    /**
     * Worked out only when it is needed, because each costs a pass over the members. It needs the lock of {@link
     * GroupCoordinator}.
     */
    private Cohort cohortOf(Map<String, Filter> wanted) {
        return cohorts.computeIfAbsent(wanted, this::cohort);
    }

    private Cohort cohort(Map<String, Filter> wanted) {
        Set<String> ids = new HashSet<>();
        Set<String> told = new TreeSet<>();
        Map<String, Set<String>> assignedTopics = new HashMap<>();
        for (Member member : sharing().toList()) {
            Map<String, Filter> its = wants(member);
            if (member instanceof Member.Assigned) {
                assignedTopics
                        .computeIfAbsent(member.id(), first -> new HashSet<>())
                        .addAll(its.keySet());
            } else if (wanted.entrySet().stream().allMatch(each -> covers(its.get(each.getKey()), each.getValue()))) {
                told.add(member.id());
                if (its.equals(wanted)) {
                    ids.add(member.id());
                }
            }
        }
        // An assigned member is seen only in the topics that are here, and is given every tag that anyone wants.
        List<String> here = wanted.keySet().stream().filter(this::isHere).toList();
        assignedTopics.forEach((id, read) -> {
            if (read.containsAll(here)) {
                told.add(id);
            }
        });
        return new Cohort(wanted, ids, List.copyOf(told));
    }
}
