package io.sluice.ops.group;

import io.sluice.broker.group.Resets;
import io.sluice.broker.operate.BrokerCall;
import io.sluice.broker.operate.Brokers;
import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupTopics;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.Topic;
import io.sluice.catalog.command.Existing;
import io.sluice.catalog.command.RecordAction;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.StartAt;
import io.sluice.model.Text;
import io.sluice.ops.common.Answers;
import io.sluice.ops.common.Bounds;
import io.sluice.ops.common.QueueName;
import io.sluice.ops.view.ResetView;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Resets a group's offsets in a topic. Every broker is asked for a preview first, so that most failures change nothing.
 */
public record ResetOps(CatalogStore catalog, Brokers brokers, Context context) {
    /**
     * What to reset, and where to. A broker, queue or member that is null means all.
     *
     * @param to counts if {@code offset} is null
     */
    public record Request(
            String group,
            String topic,
            @Nullable String broker,
            @Nullable Integer queue,
            @Nullable String member,
            StartAt to,
            @Nullable Long offset) {}

    public Future<ResetView> preview(Request request) {
        return preview(request, null);
    }

    private Future<ResetView> preview(Request request, @Nullable Bounds confirmed) {
        return ask(request, true, confirmed).map(answers -> {
            for (SluiceException failure : answers.failures().values()) {
                if (!failure.code().isTemporary()) {
                    throw failure;
                }
            }
            ResetView view = view(answers, boundsOf(request, answers).toString());
            if (request.member() != null
                    && view.moves().isEmpty()
                    && view.unreachable().isEmpty()) {
                throw ErrorCode.INVALID_REQUEST.exception("The group '%s' has no broadcast member named %s."
                        .formatted(request.group(), Text.quote(request.member())));
            }
            return view;
        });
    }

    public Future<ResetView> reset(Request request, RequestContext requestContext) {
        return reset(request, null, requestContext);
    }

    /**
     * The audit entry comes first, so that no reset goes without one.
     *
     * @param confirmed a preview's bounds: what has arrived since is not skipped
     */
    public Future<ResetView> reset(Request request, @Nullable Bounds confirmed, RequestContext requestContext) {
        if (confirmed != null) {
            confirmed.checkIsFor(digestOf(request));
        }
        return preview(request, confirmed)
                .compose(preview -> {
                    checkAllAnswered(preview, "Nothing was reset. Try again later, or name a broker.");
                    return catalog.submit(
                            new RecordAction(
                                    AuditEntry.Action.RESET_OFFSETS,
                                    request.group(),
                                    describe(request, preview),
                                    requestContext),
                            context);
                })
                .compose(recorded -> ask(request, false, confirmed))
                .map(answers -> {
                    ResetView done = view(answers, null);
                    checkAllAnswered(
                            done,
                            "The reset is certain only on " + answers.given().keySet() + ". Repeat it.");
                    return done;
                });
    }

    /** As {@link #reset}, but leaves alone each queue in which it would skip messages. */
    public Future<ResetView> rewind(Request request, RequestContext requestContext) {
        return preview(request).compose(preview -> {
            if (preview.skipped() == 0) {
                return reset(request, requestContext);
            }
            checkAllAnswered(preview, "Nothing was reset. Try again later, or name a broker.");
            List<ResetView.Move> moves = new ArrayList<>();
            Future<?> steps = Future.succeededFuture();
            for (ResetView.Move move : preview.moves()) {
                if (move.to() < move.from()) {
                    Request one = new Request(
                            request.group(),
                            request.topic(),
                            move.broker(),
                            move.queue(),
                            move.member(),
                            request.to(),
                            move.to());
                    steps = steps.compose(before -> reset(one, requestContext)).map(done -> moves.addAll(done.moves()));
                } else {
                    moves.add(move.notMade());
                }
            }
            return steps.map(done -> ResetView.of(moves, List.of(), null));
        });
    }

    private Future<Answers<Resets.Moves>> ask(Request request, boolean preview, @Nullable Bounds confirmed) {
        Catalog now = catalog.current();
        Group group = Existing.group(now, request.group());
        Topic derived = GroupTopics.find(now, request.topic());
        Topic topic = derived != null ? derived : Existing.topic(now, request.topic());
        long topicId = derived != null
                ? derived.id()
                : Existing.subscription(now, group, topic).topicId();
        Function<String, Resets.Order> orderFor = broker -> new Resets.Order(
                group.id(),
                topicId,
                request.queue(),
                request.member(),
                request.to().timeMs(),
                request.offset(),
                limitOn(broker, confirmed));
        Collection<String> hosts = request.broker() == null && request.queue() == null
                ? topic.placement().keySet()
                : List.of(QueueName.brokerOf(topic, request.broker()));
        return Answers.gather(
                hosts,
                broker -> brokers.call(
                        broker,
                        BrokerCall.RESET,
                        new BrokerCall.ResetGroup(now.index(), orderFor.apply(broker), preview)));
    }

    private static Resets.@Nullable Limit limitOn(String broker, @Nullable Bounds confirmed) {
        if (confirmed == null) {
            return null;
        }
        Bounds.Limit limit = confirmed.limits().get(broker);
        if (limit == null) {
            throw ErrorCode.STALE_PREVIEW.exception(
                    "Nothing was reset: the preview did not count " + broker + ". Preview it again, or name a broker.");
        }
        return new Resets.Limit(limit.mark(), limit.count());
    }

    private Bounds boundsOf(Request request, Answers<Resets.Moves> answers) {
        Map<String, Bounds.Limit> limits = new TreeMap<>();
        answers.given()
                .forEach((broker, moves) -> limits.put(broker, new Bounds.Limit(moves.position(), moves.skipped())));
        return new Bounds(digestOf(request), limits);
    }

    private String digestOf(Request request) {
        Catalog now = catalog.current();
        return Bounds.digestOf(request, Existing.group(now, request.group()).id());
    }

    private static ResetView view(Answers<Resets.Moves> answers, @Nullable String bounds) {
        return ResetView.of(
                answers.flatten(Resets.Moves::moves, ResetView.Move::of).toList(), answers.errors(), bounds);
    }

    private static void checkAllAnswered(ResetView view, String consequence) {
        if (!view.unreachable().isEmpty()) {
            String errors = view.unreachable().stream()
                    .map(each -> each.broker() + ": " + each.error())
                    .collect(Collectors.joining(" "));
            throw ErrorCode.UNAVAILABLE.exception(errors + " " + consequence);
        }
    }

    private static String describe(Request request, ResetView preview) {
        String where = (request.broker() == null ? "" : " on " + request.broker())
                + (request.queue() == null ? "" : ", queue " + request.queue())
                + (request.member() == null ? "" : ", for " + Text.quote(request.member()));
        return "Ordered a reset of the group '%s' in the topic '%s'%s to %s, which skips %s messages and repeats %s."
                .formatted(
                        request.group(),
                        request.topic(),
                        where,
                        goalOf(request),
                        preview.skipped(),
                        preview.repeated());
    }

    private static String goalOf(Request request) {
        if (request.offset() != null) {
            return "offset " + request.offset();
        }
        if (request.to().equals(StartAt.EARLIEST)) {
            return "the beginning";
        }
        return request.to().equals(StartAt.LATEST)
                ? "the end"
                : Instant.ofEpochMilli(request.to().timeMs()).toString();
    }
}
