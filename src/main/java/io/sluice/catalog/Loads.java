package io.sluice.catalog;

import io.sluice.model.Queues;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/** How many queues each broker has. It is kept up change by change, so that placing a topic reads no other. */
public final class Loads {
    static final Loads NONE = new Loads(TreePMap.empty());

    /**
     * One broker's queues.
     *
     * @param queues the write queues that are to stay, without the system topics'. Placement evens this out.
     * @param leaving those that are being removed
     * @param held all of them
     */
    public record Load(long queues, long leaving, long held) {
        private static final Load ZERO = new Load(0, 0, 0);

        public boolean hasOnlySystemTopics() {
            return queues == 0 && leaving == 0;
        }
    }

    private final PSortedMap<String, Load> byBroker;

    private Loads(PSortedMap<String, Load> byBroker) {
        this.byBroker = byBroker;
    }

    public Load of(String broker) {
        return byBroker.getOrDefault(broker, Load.ZERO);
    }

    Loads plus(Topic topic) {
        return add(topic, 1);
    }

    Loads minus(@Nullable Topic topic) {
        return topic == null ? this : add(topic, -1);
    }

    private Loads add(Topic topic, int sign) {
        PSortedMap<String, Load> result = byBroker;
        for (Map.Entry<String, Queues> placed : topic.placement().entrySet()) {
            Load was = of(placed.getKey());
            Queues kept = topic.intendedOn(placed.getKey());
            long held = placed.getValue().count();
            long queues = kept == null || topic.origin() == Topic.Origin.SYSTEM ? 0 : kept.writeQueues();
            long leaving = kept == null ? held : held - kept.count();
            Load now = new Load(was.queues() + sign * queues, was.leaving() + sign * leaving, was.held() + sign * held);
            result = now.equals(Load.ZERO) ? result.minus(placed.getKey()) : result.plus(placed.getKey(), now);
        }
        return new Loads(result);
    }
}
