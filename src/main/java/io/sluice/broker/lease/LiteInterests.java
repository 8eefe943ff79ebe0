package io.sluice.broker.lease;

import io.sluice.broker.api.ReceiveRequest;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The lite topics that the members of one {@link LeaseManager} have asked for lately. Times are the steady clock's. */
final class LiteInterests {
    /** A client that has reconnected names its lite topics again within 30 s. */
    private static final long REMEMBER_MS = 60_000;

    /** Null {@code names} are all. */
    private record Asked(@Nullable Set<String> names, long atMs) {}

    private final Map<String, Asked> byMember = new HashMap<>();

    /** At first every lite topic counts as wanted, because its member may not have come back yet. */
    LiteInterests(long nowMs) {
        byMember.put("\0", new Asked(null, nowMs));
    }

    void note(ReceiveRequest request, long nowMs) {
        Set<String> names = request.liteTopics();
        if (names == null || !names.isEmpty()) {
            byMember.put(Objects.requireNonNullElse(request.member(), ""), new Asked(names, nowMs));
        }
    }

    void expire(long nowMs) {
        byMember.values().removeIf(asked -> nowMs - asked.atMs() > REMEMBER_MS);
    }

    boolean isWanted(String name) {
        return byMember.values().stream()
                .anyMatch(asked -> asked.names() == null || asked.names().contains(name));
    }
}
