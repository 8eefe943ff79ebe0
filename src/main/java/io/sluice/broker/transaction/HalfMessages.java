package io.sluice.broker.transaction;

import io.sluice.broker.api.StoredMessage;
import io.sluice.store.format.LogRecord;
import io.sluice.store.state.HalfMessage;
import io.sluice.store.state.TransactionTable;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** This broker's undecided transactions, as an operator sees and settles them, for one event loop. */
public record HalfMessages(TransactionChecks checks, Transactions transactions, Context context) {
    private static final int ROUND = 1000;
    private static final int ROUND_BYTES = 4 << 20;

    /**
     * Whatever is null, and a topic id of 0, lets all through.
     *
     * @param stuckByMs with {@code onlyStuck}, the broker's time by which they were; null is now
     */
    public record Choice(
            @Nullable String group,
            long topicId,
            boolean onlyStuck,
            @Nullable List<Long> ids,
            @Nullable Long stuckByMs) {
        public Choice(@Nullable String group, long topicId, boolean onlyStuck, @Nullable List<Long> ids) {
            this(group, topicId, onlyStuck, ids, null);
        }

        public Choice only(List<Long> named) {
            return new Choice(group, topicId, onlyStuck, named, stuckByMs);
        }

        /** A check only puts off the time at which a transaction is stuck, so none joins these later. */
        public Choice stuckBy(long timeMs) {
            return new Choice(group, topicId, onlyStuck, ids, timeMs);
        }
    }

    /** A transaction's place in a list, which has the oldest first. */
    public record Place(long preparedAtMs, long id) implements Comparable<Place> {
        public static final Place FIRST = new Place(Long.MIN_VALUE, 0);

        public static Place of(HalfMessage transaction) {
            return new Place(transaction.subject().preparedAtMs(), transaction.id());
        }

        @Override
        public int compareTo(Place other) {
            return preparedAtMs != other.preparedAtMs
                    ? Long.compare(preparedAtMs, other.preparedAtMs)
                    : Long.compare(id, other.id);
        }
    }

    /** {@code producers} are those of its group that are connected to this broker, and may be asked. */
    public record Item(HalfMessage transaction, boolean stuck, int producers) {}

    /**
     * @param total that are chosen, wherever the page begins
     * @param atMs by the broker's clock
     * @param committed of those that were named by id, as are {@code rolledBack}
     */
    public record Page(List<Item> items, long total, long atMs, long committed, long rolledBack) {}

    /** {@code message} is null if the transaction is not undecided here, or is damaged. */
    public record Content(@Nullable StoredMessage message) {}

    /** {@code count} got the outcome that was asked for. {@code more} is whether to ask again. */
    public record Settled(long count, boolean more) {}

    /** It looks at every transaction, so it is not for an event loop. */
    public Page list(Choice choice, Place after, int limit) {
        long nowMs = checks.store().clock().millis();
        List<HalfMessage> chosen = chosen(choice, nowMs);
        List<Item> items = chosen.stream()
                .filter(each -> Place.of(each).compareTo(after) > 0)
                .limit(limit)
                .map(each -> new Item(
                        each,
                        checks.policy().isStuck(each, nowMs),
                        checks.checkersOf(each).size()))
                .toList();
        List<TransactionTable.Outcome> outcomes = Stream.ofNullable(choice.ids())
                .flatMap(List::stream)
                .distinct()
                .flatMap(id -> Stream.ofNullable(checks.store().transactions().outcomeOf(id)))
                .toList();
        long committed =
                outcomes.stream().filter(TransactionTable.Outcome::committed).count();
        return new Page(items, chosen.size(), nowMs, committed, outcomes.size() - committed);
    }

    /** It blocks. */
    public Content read(long id) throws IOException {
        LogRecord record = checks.store().records().prepared(id);
        return new Content(
                record == null
                        ? null
                        : StoredMessage.at(record.prepared().message(), LogRecord.NO_OFFSET, record.storeTimeMs()));
    }

    /** One round, oldest first. */
    public Future<Settled> settle(Choice choice, boolean commit) {
        return context.executeBlocking(
                        () -> chosen(choice, checks.store().clock().millis()), false)
                .compose(chosen -> {
                    List<Future<Transactions.Decision>> round = new ArrayList<>();
                    long bytes = 0;
                    while (round.size() < Math.min(chosen.size(), ROUND) && bytes < ROUND_BYTES) {
                        HalfMessage next = chosen.get(round.size());
                        round.add(transactions.decide(next.id(), null, commit));
                        bytes += commit ? next.length() : 0;
                    }
                    return Future.join(round).map(done -> {
                        long count = round.stream()
                                .map(Future::result)
                                .filter(each -> each.isNew() && each.outcome().committed() == commit)
                                .count();
                        return new Settled(count, round.size() < chosen.size());
                    });
                });
    }

    private List<HalfMessage> chosen(Choice choice, long nowMs) {
        long byMs = Math.min(nowMs, Objects.requireNonNullElse(choice.stuckByMs(), nowMs));
        TransactionTable table = checks.store().transactions();
        Stream<HalfMessage> named = choice.ids() == null
                ? table.all()
                : choice.ids().stream().distinct().flatMap(id -> Stream.ofNullable(table.find(id)));
        return named.filter(each -> choice.group() == null
                        || choice.group().equals(each.subject().group()))
                .filter(each -> choice.topicId() == 0 || choice.topicId() == each.topicId())
                .filter(each -> !choice.onlyStuck() || checks.policy().isStuck(each, byMs))
                .sorted(Comparator.comparing(Place::of))
                .toList();
    }
}
