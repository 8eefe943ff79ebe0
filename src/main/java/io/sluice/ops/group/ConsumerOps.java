package io.sluice.ops.group;

import io.sluice.broker.group.Lags;
import io.sluice.broker.group.Presence;
import io.sluice.broker.operate.BrokerCall;
import io.sluice.broker.operate.Brokers;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Group;
import io.sluice.catalog.command.Existing;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.ops.common.Answers;
import io.sluice.ops.view.LagView;
import io.sluice.ops.view.MembersView;
import io.sluice.ops.view.RebalancesView;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Shows what a group's members are doing, by asking its brokers. */
public record ConsumerOps(CatalogStore catalog, Brokers brokers) {
    private static final int MAX_REBALANCES = 100;

    private record SeenOn(String broker, Presence.Seen member) {}

    public Future<MembersView> members(String group) {
        return presence(group).map(answers -> {
            Map<String, List<SeenOn>> alike = answers.flatten(Presence::members, SeenOn::new)
                    .collect(Collectors.groupingBy(
                            seen -> seen.member().id() + " " + seen.member().kind() + " "
                                    + seen.member().standing(),
                            TreeMap::new,
                            Collectors.toList()));
            Map<String, Long> versions = new TreeMap<>();
            answers.given().forEach((broker, presence) -> versions.put(broker, presence.version()));
            return new MembersView(
                    alike.values().stream().map(ConsumerOps::merge).toList(), versions, answers.errors());
        });
    }

    public Future<RebalancesView> rebalances(String group) {
        return presence(group)
                .map(answers -> new RebalancesView(
                        answers.flatten(
                                        Presence::rebalances,
                                        (broker, each) -> new RebalancesView.Entry(
                                                Instant.ofEpochMilli(each.timeMs()),
                                                broker,
                                                each.version(),
                                                each.cause(),
                                                each.activeMembers(),
                                                each.moved()))
                                .sorted(Comparator.comparing(RebalancesView.Entry::at)
                                        .reversed())
                                .limit(MAX_REBALANCES)
                                .toList(),
                        answers.errors()));
    }

    /** {@code topic} narrows it to one subscription. */
    public Future<LagView> lag(String group, @Nullable String topic) {
        Catalog now = catalog.current();
        Group found = Existing.group(now, group);
        long topicId = topic == null
                ? 0
                : Existing.subscription(now, found, Existing.topic(now, topic)).topicId();
        Set<String> hosts = now.topicsOf(found)
                .filter(each -> topicId == 0 || each.id() == topicId)
                .flatMap(each -> each.placement().keySet().stream())
                .collect(Collectors.toSet());
        return Answers.gather(
                        hosts,
                        broker -> brokers.call(
                                broker, BrokerCall.LAG, new BrokerCall.GetLag(now.index(), found.id(), topicId)))
                .map(ConsumerOps::view);
    }

    private Future<Answers<Presence>> presence(String group) {
        Catalog now = catalog.current();
        long groupId = Existing.group(now, group).id();
        return Answers.gather(
                Answers.everyBroker(now),
                broker -> brokers.call(broker, BrokerCall.PRESENCE, new BrokerCall.OfGroup(now.index(), groupId)));
    }

    private static MembersView.Member merge(List<SeenOn> alike) {
        Presence.Seen first = alike.get(0).member();
        Map<String, String> subscriptions = new TreeMap<>();
        alike.forEach(seen -> subscriptions.putAll(seen.member().subscriptions()));
        List<MembersView.Link> links = alike.stream()
                .map(seen -> new MembersView.Link(seen.broker(), seen.member().address()))
                .distinct()
                .toList();
        return new MembersView.Member(first.id(), first.name(), first.kind(), first.standing(), subscriptions, links);
    }

    private static LagView view(Answers<Lags.Report> answers) {
        List<LagView.Queue> queues = answers.flatten(Lags.Report::rows, LagView.Queue::of)
                .sorted(Comparator.comparing(LagView.Queue::topic))
                .toList();
        List<LagView.Retries> retries = answers.flatten(
                        Lags.Report::retries,
                        (broker, each) -> new LagView.Retries(each.topic(), broker, each.waiting(), each.due()))
                .filter(each -> each.waiting() + each.due() > 0)
                .toList();
        if (!answers.failures().isEmpty()) {
            return new LagView(null, null, queues, retries, answers.errors());
        }
        return new LagView(
                queues.stream().mapToLong(LagView.Queue::lag).sum(),
                queues.stream().mapToLong(LagView.Queue::ageMs).max().orElse(0),
                queues,
                retries,
                List.of());
    }
}
