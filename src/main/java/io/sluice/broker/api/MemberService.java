package io.sluice.broker.api;

import io.sluice.model.Filter;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;

/** The groups of a client that assigns queues itself. */
public interface MemberService {
    /**
     * @param filters by topic
     * @param isBroadcast whether it reads every queue and keeps its offsets to itself
     * @param isPushed whether messages come to the application without its asking for them
     * @param startsAtEnd whether it is sure to have the default start
     */
    record Membership(
            String group, Map<String, Filter> filters, boolean isBroadcast, boolean isPushed, boolean startsAtEnd) {}

    /** One queue of any broker. */
    record BrokerQueue(String topic, String broker, int queue) {
        /** In a shared group: all of the broker's, by lease. */
        public static final int ANY = -1;
    }

    /** Makes the client a member of just these groups, and creates those that are new. */
    Future<?> heartbeat(String clientId, List<Membership> groups);

    Future<?> leave(String group);

    /** False once the broker has ended the membership, until the next heartbeat. */
    boolean isMember(String group);

    /** Throws unless the group exists and this client may read for it now, be it a member or not. */
    void checkMayRead(String group);

    /** Those among whom this client is to divide the group's queues, sorted. */
    Future<List<String>> memberIds(String group);

    /** The client's part of the topic, by the rule that the group's other members follow. */
    List<BrokerQueue> assignment(String group, String topic, String clientId);

    /** Takes or renews locks for ordered consumption, and completes with the queues that the client now holds. */
    Future<List<BrokerQueue>> lock(String group, String clientId, List<BrokerQueue> queues);

    Future<?> unlock(String group, String clientId, List<BrokerQueue> queues);
}
