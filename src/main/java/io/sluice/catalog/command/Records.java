package io.sluice.catalog.command;

import io.sluice.catalog.common.Versioned;
import io.sluice.model.ErrorCode;
import io.sluice.model.Text;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Looks up records by name, and holds any record to the version that a caller expects. Refusals are thrown. */
public final class Records {
    private Records() {}

    public static <T extends Versioned> T find(String kind, String name, Map<String, T> all, @Nullable Long expected) {
        T found = all.get(name);
        if (found == null) {
            throw ErrorCode.NO_SUCH_RECORD.exception("There is no " + kind + " " + Text.quote(name) + ".");
        }
        checkVersion(kind, name, found.version(), expected);
        return found;
    }

    /** For a command that creates or replaces. Null if it creates. */
    static <T extends Versioned> @Nullable T findToPut(
            String kind, String name, Map<String, T> all, @Nullable Long expected) {
        return !all.containsKey(name) && mayCreate(expected) ? null : find(kind, name, all, expected);
    }

    static boolean mayCreate(@Nullable Long expected) {
        return expected == null || expected == Versioned.ABSENT;
    }

    static void checkVersion(String kind, String name, long version, @Nullable Long expected) {
        if (expected != null && expected == Versioned.ABSENT) {
            throw ErrorCode.ALREADY_EXISTS.exception(
                    "The %s '%s' already exists. Edit it instead.".formatted(kind, name));
        }
        if (expected != null && expected != version) {
            throw ErrorCode.STALE_VERSION.exception(
                    "The %s '%s' is at version %s, not %s: someone else has changed it. Read it again."
                            .formatted(kind, name, version, expected));
        }
    }

    static void checkRoom(String kinds, int count, int limit) {
        if (count >= limit) {
            throw ErrorCode.LIMIT_REACHED.exception(
                    "There are %s %s, which is the limit. Delete some.".formatted(limit, kinds));
        }
    }
}
