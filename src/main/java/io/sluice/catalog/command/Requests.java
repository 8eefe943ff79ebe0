package io.sluice.catalog.command;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.Topic;
import io.sluice.catalog.TopicRequest;
import io.sluice.catalog.common.Profile;
import io.sluice.config.Nearest;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the commands about topic requests share. */
public final class Requests {
    static final int MAX = 2000;
    /** Lower, so that a program that sends to endless names leaves room for people. */
    static final int MAX_FOR_FIRST_SENDS = 1000;

    private static final long KEEP_CLOSED_MS = Duration.ofDays(30).toMillis();
    private static final int CHARACTERS_PER_EDIT = 4;
    private static final int MAX_EDITS = 2;

    private Requests() {}

    /** The topic whose name is fewest edits away, if that is few. Case, hyphens and underscores count for nothing. */
    public static @Nullable String similar(Catalog catalog, String name) {
        List<String> others = catalog.topics().stream()
                .filter(topic ->
                        topic.origin() != Topic.Origin.SYSTEM && !topic.name().equals(name))
                .map(Topic::name)
                .toList();
        return Nearest.to(name, others, length -> Math.min(MAX_EDITS, length / CHARACTERS_PER_EDIT + 1))
                .orElse(null);
    }

    static TopicRequest open(
            Catalog catalog,
            String name,
            boolean firstSend,
            RequestContext context,
            Profile profile,
            @Nullable Long perDay) {
        return new TopicRequest(
                name,
                catalog.index() + 1,
                TopicRequest.Status.PENDING,
                firstSend,
                context,
                profile,
                perDay,
                similar(catalog, name),
                null);
    }

    /** Drops those that were closed long ago, and says whether one more then fits. */
    static boolean makeRoom(Draft draft, Catalog catalog, RequestContext context, int limit) {
        int kept = 0;
        for (TopicRequest request : catalog.governance().requests().values()) {
            RequestContext decided = request.decided();
            if (decided != null && context.timeMs() - decided.timeMs() > KEEP_CLOSED_MS) {
                draft.governance().requests.delete(request.name());
            } else {
                kept++;
            }
        }
        return kept < limit;
    }

    /** Throws {@code NO_SUCH_RECORD} or {@code STALE_VERSION}. */
    public static TopicRequest find(Catalog catalog, String name, @Nullable Long expectedVersion) {
        return Records.find("topic request", name, catalog.governance().requests(), expectedVersion);
    }
}
