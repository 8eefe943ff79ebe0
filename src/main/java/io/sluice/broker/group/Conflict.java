package io.sluice.broker.group;

import io.sluice.catalog.Group;
import io.sluice.catalog.GroupSettings;
import io.sluice.model.Filter;
import io.sluice.model.Text;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Something wrong among a group's members. The message is the same on every broker that sees it. */
public record Conflict(Kind kind, String group, String message) {
    public enum Kind {
        SAME_ID,
        DIFFERENT_SUBSCRIPTIONS
    }

    public static List<Conflict> findAll(GroupCoordinator members) {
        return members.groups().stream()
                .flatMap(group -> {
                    GroupMembership membership = members.inspect(group, GroupState::membership);
                    return Stream.of(sameId(group, membership), differentSubscriptions(group, membership))
                            .flatMap(Optional::stream);
                })
                .toList();
    }

    private static Optional<Conflict> sameId(Group group, GroupMembership membership) {
        Set<List<String>> seen = new HashSet<>();
        for (Member member : membership.clients()) {
            boolean byName = member instanceof Member.Assigned && group.mode() == GroupSettings.Mode.BROADCAST;
            String identity = byName ? ((Member.Assigned) member).name() : member.id();
            for (String topic : membership.wants(member).keySet()) {
                if (!seen.add(List.of(identity, topic))) {
                    String message = "Two members of the group '%s' have the %s %s. Give each its own: %s."
                            .formatted(
                                    group.name(),
                                    byName ? "name" : "id",
                                    Text.quote(identity),
                                    byName ? "they share one set of offsets" : "they may be sent the same messages");
                    return Optional.of(new Conflict(Kind.SAME_ID, group.name(), message));
                }
            }
        }
        return Optional.empty();
    }

    private static Optional<Conflict> differentSubscriptions(Group group, GroupMembership membership) {
        Map<String, Map<String, Filter>> byId = new TreeMap<>();
        membership
                .sharing()
                .forEach(member -> byId.computeIfAbsent(member.id(), first -> new HashMap<>())
                        .putAll(membership.wants(member)));
        Set<String> topics = new TreeSet<>();
        byId.values().forEach(wants -> topics.addAll(wants.keySet()));
        // The broker assigns each topic among its readers. Only a self-assigning member depends on the others.
        boolean mustAllRead = membership.sharing().anyMatch(Member.SelfAssigning.class::isInstance);
        return topics.stream()
                .filter(membership::isHere)
                .filter(topic -> byId.values().stream()
                                .filter(wants -> mustAllRead || wants.containsKey(topic))
                                .map(wants -> wants.get(topic))
                                .distinct()
                                .count()
                        > 1)
                .findFirst()
                .map(topic ->
                        new Conflict(Kind.DIFFERENT_SUBSCRIPTIONS, group.name(), """
                        The members of the group '%s' do not all read the topic '%s' with the same filter. Some may \
                        get a message twice, or one that they did not ask for. Give each subscription a group of its \
                        own.\
                        """.formatted(group.name(), topic)));
    }
}
