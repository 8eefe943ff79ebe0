package io.sluice.catalog;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/**
 * The record of one change, stored in the same step as the change.
 *
 * @param subject the name of what was changed
 * @param summary what happened and how it came about, as a sentence
 * @param before the subject's record in JSON, or null if it did not exist; likewise {@code after}
 */
public record AuditEntry(
        long index,
        @JsonProperty("cause") RequestContext context,
        Action action,
        String subject,
        String summary,
        @Nullable String before,
        @Nullable String after) {

    /** The length of its longer texts. */
    public long textLength() {
        return (long) summary.length() + (before == null ? 0 : before.length()) + (after == null ? 0 : after.length());
    }

    public enum Action {
        CREATE_TOPIC,
        CHANGE_TOPIC,
        DELETE_TOPIC,
        REQUEST_TOPIC,
        APPROVE_REQUEST,
        REJECT_REQUEST,
        DELETE_REQUEST,
        CHANGE_RULE,
        DELETE_RULE,
        CHANGE_TEMPLATE,
        DELETE_TEMPLATE,
        CHANGE_LIMITS,
        CHANGE_BASELINE,
        CHANGE_ALERTING,
        REMOVE_QUEUES,
        REBALANCE,
        CREATE_GROUP,
        CHANGE_GROUP,
        DELETE_GROUP,
        REBALANCE_GROUP,
        EVICT_MEMBER,
        SUBSCRIBE,
        CHANGE_SUBSCRIPTION,
        UNSUBSCRIBE,
        RESET_OFFSETS,
        RESEND_DEAD_LETTERS,
        DISCARD_DEAD_LETTERS,
        DELIVER_MESSAGE,
        COMMIT_TRANSACTIONS,
        ROLL_BACK_TRANSACTIONS,
        REGISTER_BROKER,
        CHANGE_BROKER,
        DRAIN_BROKER,
        APPLY_RETENTION,
        REMOVE_BROKER,
        ELECT_MASTER,
        CHANGE_IN_SYNC,
        CHOOSE_MASTER,
        PLACE_REPLICAS,
        APPLY_SETTINGS,
        CHANGE_SETTINGS,
        PUT_KEY,
        DELETE_KEY,
        JOIN_CLUSTER,
        CHANGE_VOTE,
        DRAIN_NODE,
        REPORT_CONDITION,
        REMOVE_NODE,
        CREATE_USER,
        CHANGE_USER,
        DELETE_USER,
        ISSUE_TOKEN,
        REVOKE_TOKEN,
        CHANGE_QUOTA,
        DENY
    }
}
