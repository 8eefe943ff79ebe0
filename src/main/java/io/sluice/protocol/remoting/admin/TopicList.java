package io.sluice.protocol.remoting.admin;

import io.sluice.catalog.Broker;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.GroupTopics;
import io.sluice.catalog.Topic;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A body that names topics. */
record TopicList(List<String> topicList) {
    /** With the groups' own, by which tools find the groups and their dead letters. */
    static TopicList on(Catalog now, Predicate<String> isWantedBroker) {
        Stream<String> ofGroups = now.brokers().stream().map(Broker::name).noneMatch(isWantedBroker)
                ? Stream.empty()
                : now.groups().stream()
                        .flatMap(group -> Stream.of(
                                GroupTopics.RETRY_PREFIX + group.name(), GroupTopics.DEAD_PREFIX + group.name()));
        Stream<String> recorded = now.topics().stream()
                .filter(topic -> topic.placement().keySet().stream().anyMatch(isWantedBroker))
                .map(Topic::name);
        return new TopicList(Stream.concat(recorded, ofGroups).toList());
    }

    static TopicList ofSystem(Catalog now) {
        return new TopicList(now.topics().stream()
                .filter(topic -> topic.origin() == Topic.Origin.SYSTEM)
                .map(Topic::name)
                .toList());
    }
}
