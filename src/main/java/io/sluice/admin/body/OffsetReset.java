package io.sluice.admin.body;

import io.sluice.model.Names;
import io.sluice.model.StartAt;
import io.sluice.ops.group.ResetOps;
import org.jspecify.annotations.Nullable;

/**
 * Resets a subscription's offsets, as in {@link ResetOps.Request}.
 *
 * @param to {@code earliest}, {@code latest} or a time
 * @param preview changes nothing
 */
public record OffsetReset(
        @Nullable String to,
        @Nullable Long offset,
        @Nullable String broker,
        @Nullable Integer queue,
        @Nullable String member,
        @Nullable Boolean preview,
        @Nullable String reason) {
    public ResetOps.Request toRequest(String group, String topic) {
        if ((to == null) == (offset == null)) {
            throw new BadField("to", "Give either 'to' (earliest, latest or a time) or 'offset'.");
        }
        if (offset != null && queue == null) {
            throw new BadField("queue", "'queue' is missing. An offset applies to one queue.");
        }
        if (member != null) {
            BadField.blame("member", () -> Names.checkClientId(member));
        }
        return new ResetOps.Request(
                group, topic, broker, queue, member, to == null ? StartAt.LATEST : BadField.moment("to", to), offset);
    }
}
