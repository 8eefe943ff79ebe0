package io.sluice.admin.body;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Selects dead letters to resend or discard. All of them need {@code all}, so that an empty body does nothing. */
public record LetterChoice(
        @Nullable List<String> ids,
        @Nullable Boolean all,
        @Nullable String topic,
        @Nullable String reason) {
    public static final int MAX_IDS = 1000;

    /** Null is all. */
    public @Nullable List<String> checkedIds() {
        return checkIds(ids, "all", all);
    }

    /** There must be either ids, or a flag that stands in their place. */
    static @Nullable List<String> checkIds(@Nullable List<String> ids, String flag, @Nullable Boolean isSet) {
        if ((ids != null) == Boolean.TRUE.equals(isSet)) {
            throw new BadField("ids", "Give either 'ids' or \"" + flag + "\": true.");
        }
        if (ids != null && (ids.isEmpty() || ids.size() > MAX_IDS)) {
            throw new BadField("ids", "'ids' must have 1 to " + MAX_IDS + " ids.");
        }
        return ids;
    }
}
