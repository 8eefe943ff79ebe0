package io.sluice.protocol.remoting;

import io.sluice.broker.api.MemberService;
import io.sluice.model.Filter;
import io.sluice.model.SluiceException;
import io.sluice.model.SqlFilter;
import io.sluice.protocol.remoting.codec.Heartbeat;
import io.sluice.protocol.remoting.codec.JsonBodies;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What one client's last heartbeat said that it reads, with the versions that its pulls refer to. */
final class HeartbeatSubscriptions {
    private static final Filter NOTHING = SqlFilter.parse("FALSE");

    /**
     * One topic of one group.
     *
     * @param refusal says what is wrong with its SQL, if anything is
     * @param firstVersion the one that it had when its filter last changed; 0 if that never has
     */
    record Subscribed(Filter filter, @Nullable SluiceException refusal, long version, long firstVersion) {
        static Subscribed of(Heartbeat.Subscription told, @Nullable Subscribed before) {
            Filter filter = Filter.ALL; // for tags that cannot be read, which the client then applies itself
            SluiceException refusal = null;
            try {
                filter = RemotingFilters.parse(told.expressionType(), told.subString());
            } catch (SluiceException unreadable) {
                if (RemotingFilters.isSql(told.expressionType())) {
                    filter = NOTHING;
                    refusal = unreadable;
                }
            }
            long version = told.subVersion();
            if (before == null) {
                return new Subscribed(filter, refusal, version, 0);
            }
            return new Subscribed(
                    filter, refusal, version, filter.equals(before.filter) ? before.firstVersion : version);
        }
    }

    private record OfGroup(Map<String, Subscribed> topics, boolean isPushed) {}

    private final MemberService members;
    private Map<String, OfGroup> groups = Map.of();

    HeartbeatSubscriptions(MemberService members) {
        this.members = members;
    }

    static Map<String, Filter> filters(List<Heartbeat.Subscription> told) {
        return filters(read(told, topic -> null));
    }

    /** Takes the place of all earlier ones. */
    List<MemberService.Membership> update(List<Heartbeat.Consumer> consumers) {
        Map<String, OfGroup> next = new HashMap<>();
        List<MemberService.Membership> memberships = new ArrayList<>();
        for (Heartbeat.Consumer consumer : consumers) {
            Map<String, Subscribed> topics =
                    read(JsonBodies.items(consumer.subscriptionDataSet()), topic -> find(consumer.group(), topic));
            next.put(consumer.group(), new OfGroup(topics, consumer.isPushed()));
            memberships.add(new MemberService.Membership(
                    consumer.group(),
                    filters(topics),
                    consumer.isBroadcast(),
                    consumer.isPushed(),
                    consumer.startsAtEnd()));
        }
        groups = next;
        return memberships;
    }

    boolean isMember(String group) {
        return members.isMember(group);
    }

    boolean isPushed(String group) {
        OfGroup known = groups.get(group);
        return known != null && known.isPushed() && isMember(group);
    }

    @Nullable
    Subscribed find(String group, String topic) {
        OfGroup known = groups.get(group);
        return known == null || !isMember(group) ? null : known.topics().get(topic);
    }

    private static Map<String, Subscribed> read(
            List<Heartbeat.Subscription> told, Function<String, @Nullable Subscribed> before) {
        Map<String, Subscribed> byTopic = new HashMap<>();
        for (Heartbeat.Subscription subscription : told) {
            String topic = subscription.topic();
            if (topic != null) {
                byTopic.put(topic, Subscribed.of(subscription, before.apply(topic)));
            }
        }
        return byTopic;
    }

    private static Map<String, Filter> filters(Map<String, Subscribed> topics) {
        return topics.entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, each -> each.getValue().filter()));
    }
}
