package io.sluice.ops.message;

import io.sluice.broker.operate.BrokerCall;
import io.sluice.broker.operate.Brokers;
import io.sluice.broker.transaction.HalfMessages;
import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Broker;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.Topic;
import io.sluice.catalog.command.Existing;
import io.sluice.catalog.command.Formatting;
import io.sluice.catalog.command.RecordAction;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.model.ErrorCode;
import io.sluice.model.Text;
import io.sluice.ops.access.AuditOps;
import io.sluice.ops.common.Action;
import io.sluice.ops.common.Answers;
import io.sluice.ops.common.Bounds;
import io.sluice.ops.common.Paging;
import io.sluice.ops.view.Effect;
import io.sluice.ops.view.MessageView;
import io.sluice.ops.view.Page;
import io.sluice.ops.view.Preview;
import io.sluice.ops.view.TransactionView;
import io.sluice.store.state.HalfMessage;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists and settles the pending transactions of all brokers. */
public record TransactionOps(CatalogStore catalog, Brokers brokers, Context context) {
    /** A null field matches everything. */
    public record Filter(@Nullable String group, @Nullable String topic, boolean onlyStuck) {}

    private record Located(String broker, HalfMessages.Item item) {
        HalfMessages.Place place() {
            return HalfMessages.Place.of(item.transaction());
        }

        String cursor() {
            return place().preparedAtMs() + ":" + HexFormat.of().toHexDigits(place().id());
        }
    }

    /** Oldest first. */
    public Future<TransactionView.Listing> list(Filter filter, Paging paging) {
        HalfMessages.Place after = placeOf(paging);
        return ask(
                        choose(filter, null),
                        (broker, choice) -> brokers.call(
                                broker,
                                BrokerCall.TRANSACTIONS,
                                new BrokerCall.ListTransactions(choice, after, paging.limit() + 1)))
                .map(answers -> {
                    Stream<Located> all = answers.flatten(HalfMessages.Page::items, Located::new)
                            .sorted(Comparator.comparing(Located::place));
                    Page<Located> page = Page.of(all, paging.limit(), Located::cursor);
                    List<TransactionView> items =
                            page.items().stream().map(each -> view(each, null)).toList();
                    return new TransactionView.Listing(
                            items, page.nextCursor(), answers.sum(HalfMessages.Page::total), answers.errors());
                });
    }

    public Future<TransactionView> show(String id, MessageView.Encoding encoding) {
        TransactionId wanted = parse(id);
        String broker = wanted.broker();
        HalfMessages.Choice choice = new HalfMessages.Choice(null, 0, false, List.of(wanted.id()));
        return brokers.call(broker, BrokerCall.READ_TRANSACTION, new BrokerCall.ReadTransaction(wanted.id()))
                .compose(content -> brokers.call(
                                broker,
                                BrokerCall.TRANSACTIONS,
                                new BrokerCall.ListTransactions(choice, HalfMessages.Place.FIRST, 1))
                        .compose(page -> {
                            if (page.items().isEmpty()) {
                                throw ErrorCode.NO_SUCH_MESSAGE.exception(
                                        "There is no pending transaction " + wanted + ".");
                            }
                            Located found =
                                    new Located(wanted.broker(), page.items().get(0));
                            return context.executeBlocking(
                                    () -> view(found, messageOf(found, content, encoding)), false);
                        }));
    }

    /** Commits or rolls back those that the filter lets through, and that {@code ids} names unless it is null. */
    public Action<TransactionView.Settled> settle(
            Filter filter, @Nullable List<String> ids, boolean commit, RequestContext requestContext) {
        Map<String, HalfMessages.Choice> chosen = choose(filter, ids);
        String digest = Bounds.digestOf(filter, ids, commit);
        return new Action<>(() -> preview(filter, chosen, commit, digest), bounds -> {
            if (bounds == null) {
                return settle(filter, chosen, commit, requestContext);
            }
            bounds.checkIsFor(digest);
            return within(bounds, chosen).compose(seen -> settle(filter, seen, commit, requestContext));
        });
    }

    private Future<Preview> preview(
            Filter filter, Map<String, HalfMessages.Choice> chosen, boolean commit, String digest) {
        return count(chosen).map(answers -> {
            long count = answers.sum(HalfMessages.Page::total);
            Map<String, Bounds.Limit> limits = new TreeMap<>();
            answers.given().forEach((broker, page) -> {
                if (page.total() > 0) {
                    limits.put(broker, new Bounds.Limit(page.atMs(), page.total()));
                }
            });
            Effect.Kind kind = commit ? Effect.Kind.TRANSACTIONS_COMMITTED : Effect.Kind.TRANSACTIONS_ROLLED_BACK;
            List<Effect> effects = new ArrayList<>(kind.ifAny(count));
            effects.addAll(passedOver(chosen, answers, 0, commit));
            return Preview.destructive(
                    count > 0 ? actionOf(commit) : null,
                    summary(filter, commit, count),
                    Effect.explaining(count, effects),
                    new Bounds(digest, limits).toString());
        });
    }

    /**
     * Those that were stuck when the preview counted them. They can be more only if the checks' settings have changed.
     */
    private Future<Map<String, HalfMessages.Choice>> within(Bounds bounds, Map<String, HalfMessages.Choice> chosen) {
        Map<String, HalfMessages.Choice> seen = new TreeMap<>();
        chosen.forEach((broker, choice) -> {
            Bounds.Limit limit = bounds.limits().get(broker);
            if (limit != null) {
                seen.put(broker, choice.stuckBy(limit.mark()));
            }
        });
        return count(seen).map(answers -> {
            answers.given().forEach((broker, page) -> {
                if (page.total()
                        > bounds.limits()
                                .getOrDefault(broker, Bounds.Limit.NONE)
                                .count()) {
                    throw Bounds.exceeded();
                }
            });
            return seen;
        });
    }

    private Future<TransactionView.Settled> settle(
            Filter filter, Map<String, HalfMessages.Choice> chosen, boolean commit, RequestContext requestContext) {
        LongAdder count = new LongAdder();
        String subject =
                Objects.requireNonNullElse(filter.topic, Objects.requireNonNullElse(filter.group, "transactions"));
        return ask(chosen, (broker, choice) -> settleOn(broker, choice, commit, count))
                .eventually(() -> count.sum() == 0
                        ? Future.succeededFuture()
                        : AuditOps.record(
                                new RecordAction(
                                        actionOf(commit),
                                        subject,
                                        summary(filter, commit, count.sum()),
                                        requestContext),
                                catalog,
                                context))
                .compose(settled -> count(chosen)
                        .map(after -> new TransactionView.Settled(
                                count.sum(),
                                settled.errors(),
                                Effect.explaining(count.sum(), passedOver(chosen, after, count.sum(), commit)))));
    }

    /**
     * What became of those that were named by id and are not pending, without the {@code own} that this call settled.
     */
    private static List<Effect> passedOver(
            Map<String, HalfMessages.Choice> chosen, Answers<HalfMessages.Page> answers, long own, boolean commit) {
        long named = answers.given().keySet().stream()
                .flatMap(broker -> Stream.ofNullable(
                        Objects.requireNonNull(chosen.get(broker)).ids()))
                .mapToLong(ids -> Set.copyOf(ids).size())
                .sum();
        long known = answers.sum(page -> page.total() + page.committed() + page.rolledBack());
        return Stream.of(
                        Effect.Kind.ALREADY_COMMITTED.ifAny(
                                answers.sum(HalfMessages.Page::committed) - (commit ? own : 0)),
                        Effect.Kind.ALREADY_ROLLED_BACK.ifAny(
                                answers.sum(HalfMessages.Page::rolledBack) - (commit ? 0 : own)),
                        Effect.Kind.TRANSACTIONS_GONE.ifAny(named - known),
                        answers.unanswered(Effect.Kind.LEFT_ALONE))
                .flatMap(List::stream)
                .toList();
    }

    private Future<Answers<HalfMessages.Page>> count(Map<String, HalfMessages.Choice> chosen) {
        return ask(
                chosen,
                (broker, choice) -> brokers.call(
                        broker,
                        BrokerCall.TRANSACTIONS,
                        new BrokerCall.ListTransactions(choice, HalfMessages.Place.FIRST, 0)));
    }

    private static AuditEntry.Action actionOf(boolean commit) {
        return commit ? AuditEntry.Action.COMMIT_TRANSACTIONS : AuditEntry.Action.ROLL_BACK_TRANSACTIONS;
    }

    private Future<HalfMessages.Settled> settleOn(
            String broker, HalfMessages.Choice choice, boolean commit, LongAdder count) {
        return brokers.call(broker, BrokerCall.SETTLE_TRANSACTIONS, new BrokerCall.SettleTransactions(choice, commit))
                .compose(round -> {
                    count.add(round.count());
                    return round.more() ? settleOn(broker, choice, commit, count) : Future.succeededFuture(round);
                });
    }

    private <T> Future<Answers<T>> ask(
            Map<String, HalfMessages.Choice> chosen, BiFunction<String, HalfMessages.Choice, Future<T>> question) {
        return Answers.gather(chosen.keySet(), name -> question.apply(name, Objects.requireNonNull(chosen.get(name))));
    }

    /** By broker. */
    private Map<String, HalfMessages.Choice> choose(Filter filter, @Nullable List<String> ids) {
        Topic topic = filter.topic == null ? null : Existing.topic(catalog.current(), filter.topic);
        HalfMessages.Choice all =
                new HalfMessages.Choice(filter.group, topic == null ? 0 : topic.id(), filter.onlyStuck, null);
        if (ids == null) {
            return catalog.current().brokers().stream().collect(Collectors.toMap(Broker::name, broker -> all));
        }
        return ids.stream()
                .map(this::parse)
                .collect(Collectors.groupingBy(
                        TransactionId::broker,
                        Collectors.mapping(
                                TransactionId::id, Collectors.collectingAndThen(Collectors.toList(), all::only))));
    }

    private TransactionId parse(String text) {
        TransactionId id = TransactionId.parse(text);
        Existing.broker(catalog.current(), id.broker());
        return id;
    }

    private @Nullable MessageView messageOf(
            Located found, HalfMessages.Content content, MessageView.Encoding encoding) {
        HalfMessage transaction = found.item.transaction();
        return content.message() == null
                ? null
                : MessageView.of(
                        topicOf(transaction),
                        found.broker,
                        transaction.subject().queue().queue(),
                        content.message(),
                        encoding);
    }

    private TransactionView view(Located found, @Nullable MessageView message) {
        HalfMessage transaction = found.item.transaction();
        HalfMessage.Subject subject = transaction.subject();
        return new TransactionView(
                new TransactionId(found.broker, transaction.id()).toString(),
                subject.group(),
                topicOf(transaction),
                subject.messageId(),
                subject.key().isEmpty() ? null : subject.key(),
                Instant.ofEpochMilli(subject.preparedAtMs()),
                transaction.checks(),
                transaction.checks() == 0 ? null : Instant.ofEpochMilli(transaction.checkedAtMs()),
                found.item.producers(),
                found.item.stuck(),
                message);
    }

    private String topicOf(HalfMessage transaction) {
        Topic topic = catalog.current().findTopic(transaction.topicId());
        return topic == null ? "#" + transaction.topicId() : topic.name();
    }

    private static HalfMessages.Place placeOf(Paging paging) {
        String cursor = paging.cursor();
        if (cursor == null) {
            return HalfMessages.Place.FIRST;
        }
        if (!cursor.matches("[0-9]{1,18}:[0-9a-f]{16}")) {
            throw paging.foreignCursor();
        }
        String[] parts = cursor.split(":", 2);
        return new HalfMessages.Place(Long.parseLong(parts[0]), HexFormat.fromHexDigitsToLong(parts[1]));
    }

    private static String summary(Filter filter, boolean commit, long count) {
        return "%s %s%s%s."
                .formatted(
                        commit ? "Committed" : "Rolled back",
                        Formatting.count(count, filter.onlyStuck ? "stuck transaction" : "transaction"),
                        filter.group == null ? "" : " of the group " + Text.quote(filter.group),
                        filter.topic == null ? "" : " in '" + filter.topic + "'");
    }
}
