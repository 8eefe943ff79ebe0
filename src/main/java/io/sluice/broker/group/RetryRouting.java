package io.sluice.broker.group;

import io.sluice.broker.retry.Copy;
import io.sluice.model.Attributes;
import io.sluice.model.Filter;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Says which of a group's retries one self-assigning member gets. They all come through one queue, and its client
 * hands the application whatever is in it.
 *
 * @param interests the member's filters, by topic
 * @param selectors of all who read that queue; empty if they agree
 */
public record RetryRouting(Map<String, Filter> interests, Set<Selector> selectors) {
    public enum Route {
        THIS_MEMBER,
        ANOTHER_MEMBER,
        /** No reader of the queue reads its topic. */
        NOBODY
    }

    /** A retry has passed a filter once, so one that no filter accepts now goes to whoever reads its topic. */
    public Route of(Attributes retry) {
        String topic = retry.properties().get(Copy.TOPIC);
        Filter own = topic == null ? Filter.ALL : interests.get(topic);
        if (own != null) {
            return own.accepts(retry) || !isAskedForBy(selectors, retry) ? Route.THIS_MEMBER : Route.ANOTHER_MEMBER;
        }
        return isFor(selectors, retry) ? Route.ANOTHER_MEMBER : Route.NOBODY;
    }

    static boolean isFor(Set<Selector> selectors, Attributes retry) {
        return ofItsTopic(selectors, retry).findAny().isPresent();
    }

    static boolean isAskedForBy(Set<Selector> selectors, Attributes retry) {
        return ofItsTopic(selectors, retry)
                .anyMatch(selector -> selector.filter().accepts(retry));
    }

    private static Stream<Selector> ofItsTopic(Set<Selector> selectors, Attributes retry) {
        String topic = retry.properties().get(Copy.TOPIC);
        return selectors.stream().filter(selector -> selector.topic().equals(topic));
    }
}
