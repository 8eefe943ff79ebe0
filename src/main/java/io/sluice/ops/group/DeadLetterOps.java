package io.sluice.ops.group;

import io.sluice.broker.operate.BrokerCall;
import io.sluice.broker.operate.Brokers;
import io.sluice.broker.retry.DeadLetters;
import io.sluice.broker.retry.DeadLetters.Choice;
import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupSettings;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.Topic;
import io.sluice.catalog.command.Existing;
import io.sluice.catalog.command.Formatting;
import io.sluice.catalog.command.RecordAction;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.ops.access.AuditOps;
import io.sluice.ops.common.Action;
import io.sluice.ops.common.Answers;
import io.sluice.ops.common.Bounds;
import io.sluice.ops.common.Paging;
import io.sluice.ops.view.DeadLetterView;
import io.sluice.ops.view.Effect;
import io.sluice.ops.view.MessageView.Encoding;
import io.sluice.ops.view.Page;
import io.sluice.ops.view.Preview;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists, resends and discards a group's dead letters, on all brokers. A topic narrows each to one subscription. */
public record DeadLetterOps(CatalogStore catalog, Brokers brokers, Context context) {

    /** A page has one broker's, oldest first. */
    public Future<DeadLetterView.Listing> list(String group, @Nullable String topic, Paging paging, Encoding encoding) {
        Choice all = choose(group, topic);
        LetterId from = paging.cursor() == null ? new LetterId("", 0) : LetterId.parse(paging.cursor());
        Function<String, Choice> choiceOn = broker -> all.from(broker.equals(from.broker()) ? from.offset() : 0);
        return count(Answers.everyBroker(catalog.current()), choiceOn).compose(counts -> {
            List<LetterId> starts = counts.flatten(
                            count -> Stream.ofNullable(count.nextOffset()).toList(), LetterId::new)
                    .filter(start -> start.broker().compareTo(from.broker()) >= 0)
                    .toList();
            List<String> unreachable = List.copyOf(counts.failures().keySet());
            return page(all, starts, paging.limit(), encoding)
                    .map(page -> new DeadLetterView.Listing(
                            page.items(), page.nextCursor(), counts.sum(DeadLetters.Page::total), unreachable));
        });
    }

    public Future<DeadLetterView> show(String group, String id, Encoding encoding) {
        LetterId letter = LetterId.parse(id);
        return page(choose(group, null).only(List.of(letter.offset())), List.of(letter), 1, encoding)
                .map(page -> page.items().stream()
                        .findFirst()
                        .orElseThrow(() -> ErrorCode.NO_SUCH_MESSAGE.exception(
                                "The group '%s' has no dead letter %s.".formatted(group, letter))));
    }

    /**
     * Gives them back to this group alone, with no attempts, or else discards them.
     *
     * @param ids null is all
     */
    public Action<DeadLetterView.Settled> settle(
            String group,
            @Nullable String topic,
            @Nullable List<String> ids,
            boolean resend,
            RequestContext requestContext) {
        Choice all = choose(group, topic);
        if (resend && Existing.group(catalog.current(), group).mode() == GroupSettings.Mode.BROADCAST) {
            throw ErrorCode.INVALID_REQUEST.exception(
                    "Nothing was resent: '%s' is a broadcast group, whose members get no retries from the broker."
                            .formatted(group));
        }
        Map<String, Choice> chosen = new TreeMap<>();
        if (ids == null) {
            catalog.current().brokers().forEach(broker -> chosen.put(broker.name(), all));
        } else {
            ids.stream()
                    .map(LetterId::parse)
                    .collect(Collectors.groupingBy(
                            LetterId::broker, Collectors.mapping(LetterId::offset, Collectors.toList())))
                    .forEach((broker, offsets) -> chosen.put(broker, all.only(offsets)));
        }
        Order order = new Order(group, topic, chosen, resend);
        return new Action<>(
                () -> preview(order), bounds -> settle(bounds == null ? order : order.within(bounds), requestContext));
    }

    /** {@code chosen} is by broker. */
    private record Order(String group, @Nullable String topic, Map<String, Choice> chosen, boolean resend) {
        String digest() {
            return Bounds.digestOf(
                    Set.copyOf(chosen.values()).stream()
                            .map(Choice::toString)
                            .sorted()
                            .toList(),
                    resend);
        }

        /** Letters that came after the preview have higher offsets. A broker that it did not count is left out. */
        Order within(Bounds bounds) {
            bounds.checkIsFor(digest());
            Map<String, Choice> seen = new TreeMap<>();
            chosen.forEach((broker, choice) -> {
                Bounds.Limit limit = bounds.limits().get(broker);
                if (limit != null) {
                    seen.put(broker, choice.before(limit.mark()));
                }
            });
            return new Order(group, topic, seen, resend);
        }

        /** Of those that are named by id on these brokers, how many were not found. */
        long missing(Predicate<String> answered, long found) {
            long named = chosen.entrySet().stream()
                    .filter(each -> answered.test(each.getKey()))
                    .flatMap(each -> Stream.ofNullable(each.getValue().offsets()))
                    .mapToLong(offsets -> Set.copyOf(offsets).size())
                    .sum();
            return Math.max(0, named - found);
        }

        AuditEntry.Action action() {
            return resend ? AuditEntry.Action.RESEND_DEAD_LETTERS : AuditEntry.Action.DISCARD_DEAD_LETTERS;
        }

        String summary(long count) {
            return "%s %s of the group '%s'%s."
                    .formatted(
                            resend ? "Resent" : "Discarded",
                            Formatting.count(count, "dead letter"),
                            group,
                            topic == null ? "" : " in '" + topic + "'");
        }
    }

    /** For the preview of its deletion. */
    Future<List<Effect>> lostWith(String group) {
        Choice all = choose(group, null);
        return count(Answers.everyBroker(catalog.current()), broker -> all)
                .map(answers -> Stream.concat(
                                Effect.Kind.DEAD_LETTERS_DESTROYED.ifAny(answers.sum(DeadLetters.Page::total)).stream(),
                                answers.unanswered(Effect.Kind.NOT_COUNTED).stream())
                        .toList());
    }

    private Future<Preview> preview(Order order) {
        return count(order.chosen.keySet(), broker -> Objects.requireNonNull(order.chosen.get(broker)))
                .map(answers -> {
                    long count = answers.sum(DeadLetters.Page::total);
                    Map<String, Bounds.Limit> limits = new TreeMap<>();
                    answers.given().forEach((broker, page) -> {
                        if (page.total() > 0) {
                            limits.put(
                                    broker,
                                    new Bounds.Limit(Objects.requireNonNullElse(page.endOffset(), 0L), page.total()));
                        }
                    });
                    List<Effect> effects =
                            new ArrayList<>(Effect.Kind.DEAD_LETTERS_DESTROYED.ifAny(order.resend ? 0 : count));
                    effects.addAll(
                            Effect.Kind.DEAD_LETTERS_GONE.ifAny(order.missing(answers.given()::containsKey, count)));
                    effects.addAll(answers.unanswered(Effect.Kind.LEFT_ALONE));
                    return Preview.destructive(
                            count > 0 ? order.action() : null,
                            order.summary(count),
                            Effect.explaining(count, effects),
                            new Bounds(order.digest(), limits).toString());
                });
    }

    private Future<DeadLetterView.Settled> settle(Order order, RequestContext requestContext) {
        Tally tally = new Tally();
        List<Future<Void>> rounds = order.chosen.entrySet().stream()
                .map(each -> settleOn(each.getKey(), each.getValue(), order.resend, tally))
                .toList();
        return Future.join(rounds)
                .eventually(() -> tally.count == 0
                        ? Future.succeededFuture()
                        : AuditOps.record(
                                new RecordAction(
                                        order.action(), order.group, order.summary(tally.count), requestContext),
                                catalog,
                                context))
                .map(done -> tally.toView(order));
    }

    private static final class Tally {
        final List<String> unreachable = new ArrayList<>();
        long count;
        long stranded;

        DeadLetterView.Settled toView(Order order) {
            List<Effect> passedOver = new ArrayList<>(Effect.Kind.DEAD_LETTERS_NOT_RESENT.ifAny(stranded));
            passedOver.addAll(Effect.Kind.DEAD_LETTERS_GONE.ifAny(
                    order.missing(broker -> !unreachable.contains(broker), count + stranded)));
            unreachable.forEach(broker -> passedOver.add(Effect.Kind.LEFT_ALONE.about(broker)));
            return new DeadLetterView.Settled(count, stranded, unreachable, Effect.explaining(count, passedOver));
        }
    }

    private Future<Void> settleOn(String broker, Choice choice, boolean resend, Tally tally) {
        return brokers.call(broker, BrokerCall.SETTLE_DEAD_LETTERS, new BrokerCall.SettleDeadLetters(choice, resend))
                .compose(
                        round -> {
                            tally.count += round.count();
                            tally.stranded += round.stranded();
                            Choice rest = round.rest();
                            return rest == null ? Future.succeededFuture() : settleOn(broker, rest, resend, tally);
                        },
                        failure -> {
                            ErrorCode code = SluiceException.from(failure).code();
                            if (code != ErrorCode.UNAVAILABLE && code != ErrorCode.TIMED_OUT) {
                                return Future.failedFuture(failure);
                            }
                            tally.unreachable.add(broker);
                            return Future.succeededFuture();
                        });
    }

    private Future<Page<DeadLetterView>> page(Choice choice, List<LetterId> starts, int limit, Encoding encoding) {
        if (starts.isEmpty()) {
            return Future.succeededFuture(new Page<>(List.of(), null));
        }
        LetterId first = starts.get(0);
        return brokers.call(
                        first.broker(),
                        BrokerCall.DEAD_LETTERS,
                        new BrokerCall.ListDeadLetters(choice.from(first.offset()), limit))
                .compose(page -> {
                    Long more = page.nextOffset();
                    LetterId next = more != null
                            ? new LetterId(first.broker(), more)
                            : starts.size() > 1 ? starts.get(1) : null;
                    return context.executeBlocking(
                            () -> new Page<>(
                                    page.letters().stream()
                                            .map(letter -> view(first.broker(), letter, encoding))
                                            .toList(),
                                    next == null ? null : next.toString()),
                            false);
                });
    }

    private DeadLetterView view(String broker, DeadLetters.Letter letter, Encoding encoding) {
        Topic topic = catalog.current().findTopic(letter.topicId());
        return DeadLetterView.of(broker, topic == null ? null : topic.name(), letter.message(), encoding);
    }

    private Choice choose(String groupName, @Nullable String topicName) {
        Group group = Existing.group(catalog.current(), groupName);
        Topic topic = topicName == null ? null : Existing.topic(catalog.current(), topicName);
        return new Choice(group.id(), topic == null ? 0 : topic.id(), 0, Long.MAX_VALUE, null);
    }

    /** Asks for pages of no letters, which still have the total and the first offset. */
    private Future<Answers<DeadLetters.Page>> count(Collection<String> asked, Function<String, Choice> choiceOn) {
        return Answers.gather(
                asked,
                broker -> brokers.call(
                        broker, BrokerCall.DEAD_LETTERS, new BrokerCall.ListDeadLetters(choiceOn.apply(broker), 0)));
    }
}
