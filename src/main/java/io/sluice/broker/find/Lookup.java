package io.sluice.broker.find;

import io.sluice.model.Filter;

/**
 * Asks a broker for messages from all of a topic's queues.
 *
 * @param text the key or the id
 * @param tags an expression, as in {@link Filter#parse}
 * @param fromMs the earliest store time; {@code toMs} is the latest
 * @param position in the broker's log: where to go on, from an earlier answer or {@link By#start}
 * @param waitMs for how long a lookup by time that has found nothing waits for new messages
 */
public record Lookup(
        long topicId, By by, String text, String tags, long fromMs, long toMs, long position, int limit, long waitMs) {
    /** As the position of a lookup by time: only what is stored from now on. */
    public static final long END = Long.MAX_VALUE;

    public enum By {
        /** Newest first. */
        KEY,
        /** Newest first, in either case. A message that was sent twice is there twice. */
        ID,
        /** The one message at the position. */
        POSITION,
        /** Oldest first. */
        TIME,
        /** Newest first. */
        LATEST;

        public long start() {
            return this == TIME ? 0 : END;
        }
    }
}
