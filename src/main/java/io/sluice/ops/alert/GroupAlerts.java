package io.sluice.ops.alert;

import io.sluice.broker.group.GroupHealth;
import io.sluice.broker.group.Lags;
import io.sluice.broker.group.Skips;
import io.sluice.broker.operate.BrokerCall;
import io.sluice.broker.operate.Brokers;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Group;
import io.sluice.catalog.Subscription;
import io.sluice.catalog.Topic;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.model.Text;
import io.sluice.ops.common.Answers;
import io.sluice.ops.view.Alert;
import io.sluice.store.state.Reader;
import io.vertx.core.Future;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The alerts about groups. A broker that does not answer has an alert of its own, and its lag is not counted. */
public record GroupAlerts(CatalogStore catalog, Brokers brokers) {
    Future<List<Alert>> list() {
        Catalog now = catalog.current();
        return ask(now).map(answers -> Stream.of(
                        conflicts(answers), lags(now, answers), deadLetters(now, answers), skipped(answers))
                .flatMap(Function.identity())
                .toList());
    }

    /** The ids of the groups that have a member on a broker that answers. */
    Future<Set<Long>> activeGroups() {
        return ask(catalog.current())
                .map(answers -> answers.flatten(GroupHealth::attended, (broker, id) -> id)
                        .collect(Collectors.toSet()));
    }

    private Future<Answers<GroupHealth>> ask(Catalog now) {
        return Answers.gather(
                Answers.everyBroker(now),
                broker -> brokers.call(broker, BrokerCall.GROUP_HEALTH, new BrokerCall.Empty()));
    }

    private static Stream<Alert> deadLetters(Catalog now, Answers<GroupHealth> answers) {
        Map<Long, Long> counts = answers.flatten(GroupHealth::deadLetters, (broker, letters) -> letters)
                .collect(Collectors.toMap(GroupHealth.Letters::groupId, GroupHealth.Letters::count, Long::sum));
        return now.groups().stream()
                .filter(group -> counts.containsKey(group.id()))
                .map(group -> {
                    String message = "The group '%1$s' has dead letters: %2$s. See: sluice group dead-letters list %1$s"
                            .formatted(group.name(), counts.get(group.id()));
                    return Alert.about(null, group.name(), Alert.Kind.DEAD_LETTERS, message)
                            .counting(counts.getOrDefault(group.id(), 0L));
                });
    }

    private static Stream<Alert> skipped(Answers<GroupHealth> answers) {
        Collection<List<Skips.Skipped>> bySubscription = answers.flatten(GroupHealth::skipped, (broker, each) -> each)
                .collect(Collectors.groupingBy(
                        each -> List.of(each.group(), each.topic()), LinkedHashMap::new, Collectors.toList()))
                .values();
        return bySubscription.stream()
                .filter(shares -> shares.stream().anyMatch(Skips.Skipped::isRecent))
                .map(shares -> shares.stream().reduce(Skips.Skipped::plus).orElseThrow())
                .map(total -> Alert.about(total.topic(), total.group(), Alert.Kind.MESSAGES_SKIPPED, """
                        The group '%1$s' has missed %2$s messages of the topic '%3$s'. They expired before it read \
                        them, are damaged, or were wanted only by a member that left. See: sluice group lag %1$s\
                        """.formatted(
                                        total.group(), total.messages(), total.topic()))
                        .counting(total.messages()));
    }

    private static Stream<Alert> conflicts(Answers<GroupHealth> answers) {
        return answers.flatten(GroupHealth::conflicts, (broker, conflict) -> conflict)
                .distinct()
                .map(conflict -> {
                    Alert.Kind kind = switch (conflict.kind()) {
                        case SAME_ID -> Alert.Kind.DUPLICATE_MEMBER;
                        case DIFFERENT_SUBSCRIPTIONS -> Alert.Kind.SUBSCRIPTIONS_DIFFER;
                    };
                    return Alert.about(null, conflict.group(), kind, conflict.message());
                });
    }

    private static Stream<Alert> lags(Catalog now, Answers<GroupHealth> answers) {
        Map<Reader, Long> totals = answers.flatten(GroupHealth::lags, (broker, total) -> total)
                .collect(Collectors.groupingBy(
                        Lags.Total::reader, TreeMap::new, Collectors.summingLong(Lags.Total::messages)));
        return totals.entrySet().stream()
                .flatMap(total -> Stream.ofNullable(lagAlert(now, total.getKey(), total.getValue())));
    }

    private static @Nullable Alert lagAlert(Catalog now, Reader reader, long lag) {
        Group group = now.findGroup(reader.groupId());
        Topic topic = now.findTopic(reader.topicId());
        Subscription subscription = now.subscriptions().find(reader.groupId(), reader.topicId());
        long alarm = subscription == null
                ? 0
                : Objects.requireNonNullElse(subscription.settings().lagAlarm(), 0L);
        if (group == null || topic == null || alarm == 0 || lag < alarm) {
            return null;
        }
        String who = reader.isGroup() ? "The group" : Text.quote(reader.member()) + " of the group";
        String message = "%s '%s' is %s messages behind in the topic '%s'. Its lagAlarm is %s."
                .formatted(who, group.name(), lag, topic.name(), alarm);
        return Alert.about(topic.name(), group.name(), Alert.Kind.GROUP_LAG, message)
                .counting(lag);
    }
}
