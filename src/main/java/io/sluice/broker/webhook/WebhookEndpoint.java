package io.sluice.broker.webhook;

import io.sluice.broker.delivery.AssignedMember;
import io.sluice.broker.fetch.Turns;
import io.sluice.catalog.access.Sponsor;
import io.sluice.security.RequiredPermission;
import io.vertx.core.Future;
import java.util.Objects;
import java.util.function.Supplier;

/** One subscription's way to its URL: a few requests at a time, and a pause for all of them while it is failing. */
final class WebhookEndpoint {
    private static final int DEFAULT_CONCURRENCY = 4;

    /** So that one slow endpoint leaves turns for the others. */
    private static final int MAX_CONCURRENCY = WebhookClient.MAX_IN_FLIGHT / 4;

    private static final long DEFAULT_TIMEOUT_MS = 30_000;
    private static final long FIRST_PAUSE_MS = 100;
    private static final long MAX_PAUSE_MS = 10_000;

    final WebhookBatch.Label label;
    private final AssignedMember member;
    private final WebhookServices tools;
    private final Turns turns = new Turns(this::concurrency);

    private long pauseMs;
    private boolean closed;

    WebhookEndpoint(WebhookBatch.Label label, AssignedMember member, WebhookServices tools) {
        this.label = label;
        this.member = member;
        this.tools = tools;
    }

    void configure() {
        pauseMs = 0;
        turns.start();
    }

    /** The job reads and posts, so that nothing is held in memory while it waits. */
    <T> Future<T> inTurn(Supplier<Future<T>> job) {
        return turns.take(() -> {
            Future<Void> rested = pauseMs == 0
                    ? Future.succeededFuture()
                    : tools.consumer().context().owner().timer(pauseMs);
            return rested.compose(done -> tools.turns().take(job));
        });
    }

    /** A request with no end would hold its turn for ever, so a timeout of 0 means the default here. */
    Future<PostResult> post(WebhookBatch parcel) {
        long timeoutMs = Objects.requireNonNullElse(member.config().settings().timeoutMs(), 0L);
        Sponsor sponsor = member.config().group().settings().proxySponsor();
        if (sponsor != null
                && !tools.guard().stillAllows(sponsor, RequiredPermission.toConsume(label.group(), label.topic()))) {
            PostResult refusal = new PostResult.Unavailable(
                    "the user '%s', who set it, may not consume that. Grant it, or set the URL as another user"
                            .formatted(sponsor.user()));
            note(refusal);
            return Future.succeededFuture(refusal);
        }
        String url =
                Objects.requireNonNullElse(member.config().group().settings().proxyUrl(), "");
        return tools.poster()
                .post(url, parcel, timeoutMs > 0 ? timeoutMs : DEFAULT_TIMEOUT_MS)
                .andThen(done -> note(done.result()));
    }

    void close() {
        closed = true;
        tools.troubles().clear(label);
    }

    private void note(PostResult reply) {
        String error = reply.error();
        if (error == null || closed) {
            pauseMs = 0;
            tools.troubles().clear(label);
        } else {
            pauseMs = Math.min(Math.max(2 * pauseMs, FIRST_PAUSE_MS), MAX_PAUSE_MS);
            tools.troubles().raise(label, error);
        }
        turns.start();
    }

    /** While it is failing, one request at a time finds out whether it is back. */
    private int concurrency() {
        int wanted = Objects.requireNonNullElse(member.config().settings().concurrency(), DEFAULT_CONCURRENCY);
        return pauseMs > 0 ? 1 : Math.min(wanted, MAX_CONCURRENCY);
    }
}
