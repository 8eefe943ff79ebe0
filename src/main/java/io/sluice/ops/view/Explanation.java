package io.sluice.ops.view;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Why a topic is as it is, or why there is none.
 *
 * @param firstSend the send that created it or was refused; null if no send did either
 * @param nameServersAgree whether those that answered all gave the same route, or all none
 * @param history its latest audit entries, newest first
 */
public record Explanation(
        String topic,
        boolean exists,
        String summary,
        List<Finding> findings,
        @Nullable Deed firstSend,
        boolean nameServersAgree,
        List<NameServer> nameServers,
        List<AuditView> history) {

    public enum Aspect {
        NAME,
        SWITCH,
        RULE,
        LIMITS,
        REQUEST,
        ORIGIN,
        QUEUES,
        BROKERS,
        PERMISSION,
        MESSAGE_TYPE,
        ACCESS,
        BASELINE
    }

    /** It is an {@code obstacle} if it keeps the topic from being created, written or read. */
    public record Finding(Aspect aspect, boolean obstacle, String text) {}

    /** It has no route if it knows of no such topic, or if {@code error} says why it did not answer. */
    public record NameServer(
            String node,
            @Nullable RouteView route,
            @Nullable String error) {}
}
