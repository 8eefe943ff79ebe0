package io.sluice.ops.view;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.TopicRequest;
import io.sluice.catalog.common.Profile;
import io.sluice.catalog.common.Versioned;
import org.jspecify.annotations.Nullable;

/** A request for a topic, as in {@link TopicRequest}. */
public record RequestView(
        String name,
        long version,
        TopicRequest.Status status,
        boolean firstSend,
        Deed filed,
        @JsonUnwrapped Profile profile,
        @Nullable Long messagesPerDay,
        @Nullable String didYouMean,
        @Nullable Deed decided)
        implements Versioned {

    public static RequestView of(TopicRequest request) {
        RequestContext decided = request.decided();
        return new RequestView(
                request.name(),
                request.version(),
                request.status(),
                request.firstSend(),
                Deed.of(request.filed()),
                request.profile(),
                request.messagesPerDay(),
                request.similar(),
                decided == null ? null : Deed.of(decided));
    }
}
