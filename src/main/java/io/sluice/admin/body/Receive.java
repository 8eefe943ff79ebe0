package io.sluice.admin.body;

import io.sluice.model.Address;
import io.sluice.model.BadSetting;
import io.sluice.model.Filter;
import io.sluice.model.Limits;
import io.sluice.model.StartAt;
import io.sluice.ops.message.ReceiveOps;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Asks for a group's next messages.
 *
 * @param waitMs how long to wait if there are none
 * @param ackTimeoutMs after which a message that is not acknowledged has failed
 * @param from where the group begins if it has never consumed the topic
 * @param member all who give one name share its messages
 */
public record Receive(
        @Nullable Integer limit,
        @Nullable Long waitMs,
        @Nullable Long ackTimeoutMs,
        @Nullable String tags,
        @Nullable String from,
        @Nullable String member) {
    /** Well within the time after which an idle connection is closed. */
    public static final long MAX_WAIT_MS = 20_000;

    private static final int MAX_LIMIT = 1000;

    public int checkedLimit() {
        return limit == null ? 1 : (int) within("limit", limit, 1, MAX_LIMIT);
    }

    public long checkedWaitMs() {
        return waitMs == null ? 0 : within("waitMs", waitMs, 0, MAX_WAIT_MS);
    }

    public ReceiveOps.Consumer toConsumer(String group, String topic, Address caller) {
        String name = Objects.requireNonNullElse(member, "default");
        if (!name.matches("[\\w.-]{1,100}")) {
            throw new BadField("member", "'member' must be 1 to 100 letters, digits, dots, hyphens or underscores.");
        }
        return new ReceiveOps.Consumer(
                group,
                topic,
                name,
                BadField.blame("tags", () -> Filter.parse(Objects.requireNonNullElse(tags, "*"))),
                from == null ? StartAt.DEFAULT : BadField.moment("from", from),
                ackTimeoutMs == null ? 0 : checkAckTimeout(ackTimeoutMs),
                caller);
    }

    static long checkAckTimeout(long ms) {
        return within("ackTimeoutMs", ms, 1, Limits.MAX_LEASE_MS);
    }

    private static long within(String field, long value, long min, long max) {
        BadSetting.checkRange(field, value, min, max);
        return value;
    }
}
