package io.sluice.catalog.command;

import io.sluice.catalog.Broker;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Topic;
import io.sluice.model.ErrorCode;
import io.sluice.model.Queues;
import io.sluice.model.SluiceException;
import io.sluice.model.Text;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses a topic's brokers and its queues on each. A refusal is thrown, as a {@link SluiceException}. */
record Placer(Catalog catalog, String topic) {
    /** What a new topic gets. Whatever the edit leaves out comes from the template. */
    Map<String, Queues> forNew(Placing placing, TopicEdit values) {
        return spread(
                Map.of(),
                choose(placing, Set.of()),
                placing,
                values,
                catalog.policy().template());
    }

    /** What a topic is to have. A broker that is new to it gets as many queues as its largest share. */
    Map<String, Queues> forChanged(Topic was, Placing placing, TopicEdit edit) {
        Map<String, Queues> now = was.intended();
        List<String> brokers = List.copyOf(now.keySet());
        if (placing.choosesBrokers()) {
            brokers = choose(placing, was.placement().keySet());
        } else if (placing.total() != null) {
            // A resize must not put queues back on a broker that the topic is leaving.
            List<String> homes = homes(now.keySet(), "");
            List<String> staying = homes.stream()
                    .filter(name -> now.containsKey(name) || !was.placement().containsKey(name))
                    .toList();
            brokers = staying.isEmpty() ? homes : staying;
        }
        return spread(now, brokers, placing, edit, largestShare(was));
    }

    /**
     * Where the queues of a topic on these brokers may go. One that is kept on special brokers stays with them. Any
     * other may also use the eligible brokers of its clusters.
     *
     * @param except a broker that it is leaving
     */
    List<String> homes(Set<String> placed, String except) {
        List<Broker> own = placed.stream().map(this::find).toList();
        List<Broker> staying = own.stream()
                .filter(broker -> !broker.name().equals(except) && broker.mode() == Broker.Mode.READ_WRITE)
                .toList();
        boolean keptApart = !staying.isEmpty() && staying.stream().noneMatch(Broker::isEligible);
        Set<String> clusters = own.stream().map(Broker::cluster).collect(Collectors.toSet());
        return names(
                catalog.brokers().stream()
                        .filter(broker -> !broker.name().equals(except))
                        .filter(broker -> staying.contains(broker)
                                || (!keptApart && broker.isEligible() && clusters.contains(broker.cluster()))),
                " in " + String.join(" or ", new TreeSet<>(clusters)));
    }

    /** @param cluster null for all */
    List<String> eligible(@Nullable String cluster) {
        return names(
                catalog.brokers().stream()
                        .filter(broker -> broker.isEligible() && (cluster == null || cluster.equals(broker.cluster()))),
                cluster == null ? "" : " in the cluster " + Text.quote(cluster));
    }

    /** Any broker may be named, but new queues go only where they can be written. */
    void checkTakesQueues(String name) {
        Broker broker = find(name);
        if (broker.mode() != Broker.Mode.READ_WRITE) {
            throw ErrorCode.NO_ELIGIBLE_BROKER.exception("The topic '%s' cannot be placed on %s, which is %s."
                    .formatted(topic, name, Formatting.of(broker.mode())));
        }
    }

    Broker find(String name) {
        return Existing.broker(catalog, name);
    }

    static Queues largestShare(Topic topic) {
        return Collections.max(topic.intended().values(), Comparator.comparingInt(Queues::writeQueues));
    }

    private List<String> choose(Placing placing, Set<String> placed) {
        if (placing.brokers().isEmpty()) {
            return eligible(placing.cluster());
        }
        for (String name : placing.brokers()) {
            if (!placed.contains(name)) {
                checkTakesQueues(name);
            }
            if (placing.cluster() != null && !find(name).cluster().equals(placing.cluster())) {
                throw ErrorCode.INVALID_REQUEST.exception("The broker %s is in %s, not in %s."
                        .formatted(name, find(name).cluster(), Text.quote(placing.cluster())));
            }
        }
        return placing.brokers();
    }

    private Map<String, Queues> spread(
            Map<String, Queues> now, List<String> brokers, Placing placing, TopicEdit edit, Queues standard) {
        Integer total = placing.total();
        Map<String, Queues> wanted = new TreeMap<>();
        if (total == null) {
            brokers.forEach(broker -> wanted.put(broker, now.getOrDefault(broker, standard)));
        } else if (edit.readQueues() != null || edit.writeQueues() != null) {
            throw ErrorCode.INVALID_REQUEST.exception(
                    "Give the queues on each broker or a total for the topic, not both.");
        } else {
            Layout layout = new Layout(now, standard.permission(), new Tally(catalog));
            layout.resize(total, brokers);
            wanted.putAll(layout.placement());
        }
        wanted.replaceAll((broker, queues) -> edit.applyTo(queues));
        return wanted;
    }

    private List<String> names(Stream<Broker> brokers, String where) {
        List<String> names = brokers.map(Broker::name).toList();
        if (names.isEmpty()) {
            throw ErrorCode.NO_ELIGIBLE_BROKER.exception("""
                    There is no eligible broker%s for the topic '%s'. One must be normal and read-write. \
                    See them with: sluice broker list\
                    """.formatted(where, topic));
        }
        return names;
    }
}
