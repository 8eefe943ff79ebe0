package io.sluice.ops.view;

import io.sluice.catalog.command.Formatting;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One thing that a change would cost, or a reason why it passes something over. The console words it by its kind.
 *
 * @param count of messages, unless the kind says otherwise
 * @param subject the group, topic or broker that the kind names
 */
public record Effect(Kind kind, long count, @Nullable String subject, String text) {
    /** They are listed in this order. In each sentence the first value is the count, and the second the subject. */
    public enum Kind {
        MESSAGES_DESTROYED("%s would be destroyed.", "message"),
        DEAD_LETTERS_DESTROYED("%s would be destroyed.", "dead letter"),
        /** Of a group that reads a topic which is deleted. */
        GROUP_OFFSETS_LOST("The group '%2$s' would lose its offsets, with %1$s unread.", "message"),
        /** In a topic that a group stops reading. */
        TOPIC_OFFSETS_LOST("Its offsets in the topic '%2$s' would be lost, with %1$s unread.", "message"),
        RETRIES_DESTROYED("%s awaiting a retry would be destroyed.", "message"),
        LEFT_UNREAD("The group '%2$s' would never get %1$s.", "message"),
        /** The queues of a shrink, with all that they hold. */
        QUEUES_REMOVED("The queues hold %s, read or not, which would be destroyed.", "message"),
        /** A delayed batch counts as one. */
        TIMERS_DESTROYED(
                "At least %s would not be delivered: they are delayed, retried or in a transaction.", "message"),
        DEAD_LETTERS_STRANDED("%s could no longer be resent.", "dead letter"),
        TRANSACTIONS_COMMITTED(
                "The messages of %s would be delivered, whatever became of their producers' work.", "transaction"),
        TRANSACTIONS_ROLLED_BACK(
                "The messages of %s would be destroyed, whatever became of their producers' work.", "transaction"),
        LAST_COPY("No other node is certain to have every message of %2$s.", ""),
        REPLICA_MAY_LACK(
                "It was in sync when it stopped, and lacks messages only if its disk lost them."
                        + " The other replicas will cut those off for good, and their offsets will be used again.",
                ""),
        REPLICA_LACKS(
                "It lacks the messages and offsets from after it fell behind; 'sluice audit' says when."
                        + " The other replicas will cut those off for good, and their offsets will be used again.",
                ""),
        NOT_COUNTED("What is on %2$s is not counted: it did not answer.", ""),
        LEFT_ALONE("What is on %2$s is left as it is: it did not answer.", ""),
        ALREADY_COMMITTED("Already committed: %s.", "transaction"),
        ALREADY_ROLLED_BACK("Already rolled back: %s.", "transaction"),
        TRANSACTIONS_GONE("Not found, or decided long ago: %s.", "transaction"),
        DEAD_LETTERS_GONE("Already resent or discarded, or not found: %s.", "dead letter"),
        DEAD_LETTERS_NOT_RESENT("%s stayed: their topic has left their broker, or is unsubscribed.", "dead letter"),
        NONE_MATCH("There are none that match.", "");

        private final String sentence;
        private final String noun;

        Kind(String sentence, String noun) {
            this.sentence = sentence;
            this.noun = noun;
        }

        public Effect of(long count, @Nullable String subject) {
            return new Effect(this, count, subject, sentence.formatted(Formatting.count(count, noun), subject));
        }

        /** For a kind that has no count. */
        public Effect about(@Nullable String subject) {
            return of(0, subject);
        }

        /** None if the count is 0. */
        public List<Effect> ifAny(long count) {
            return count > 0 ? List.of(of(count, null)) : List.of();
        }
    }

    /** An action that touches nothing always says why. */
    public static List<Effect> explaining(long touched, List<Effect> effects) {
        return touched == 0 && effects.isEmpty() ? List.of(Kind.NONE_MATCH.about(null)) : effects;
    }
}
