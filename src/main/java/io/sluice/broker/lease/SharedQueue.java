package io.sluice.broker.lease;

import io.sluice.broker.api.MessageLeases;
import io.sluice.broker.api.PopTerms;
import io.sluice.broker.api.QueueCommit;
import io.sluice.broker.api.StoredMessage;
import io.sluice.broker.delivery.DeliverableRecords;
import io.sluice.broker.delivery.FetchChunk;
import io.sluice.broker.delivery.FetchLimits;
import io.sluice.broker.delivery.QueueCursor;
import io.sluice.broker.fetch.Fetcher;
import io.sluice.broker.fetch.Turns;
import io.sluice.broker.group.ConsumerOffsets;
import io.sluice.broker.group.OwnedQueues;
import io.sluice.broker.group.ReadRules;
import io.sluice.broker.retry.RetryDecision;
import io.sluice.model.Attributes;
import io.sluice.model.Filter;
import io.sluice.model.Limits;
import io.sluice.model.SluiceException;
import io.sluice.model.SubscriptionSettings;
import io.sluice.store.format.LogRecord;
import io.sluice.store.state.Lease;
import io.sluice.store.state.LeaseChange;
import io.sluice.wire.Consumption;
import io.sluice.wire.Settlement;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One queue that a {@link LeaseManager} holds. It commits up to the first message that is not done. For a shared group
 * it also logs each lease and acknowledgement, and goes on from those.
 */
final class SharedQueue {
    private static final int MAX_UNACKNOWLEDGED = 10_000;
    private static final long AFTER_A_FAULT_MS = 1000;
    private static final String LATE = "It was not acknowledged before its lease lapsed.";
    private static final String UNWANTED = "No member's filter accepts it any more.";

    /** {@code kept} completes once the leases are durable, if they are to be. */
    record Granted(List<MessageLeases.Leased> leases, Future<?> kept) {
        static final Granted NONE = new Granted(List.of(), Future.succeededFuture());
    }

    private final OwnedQueues.Held held;
    private final LeaseManager manager;
    private final QueueCursor cursor;
    private final InFlightTable inFlight;
    private final Context context;
    private final Fetcher fetcher;
    private final Turns failing;

    /** Whether its leases are in the log, as a shared group's are. */
    private final boolean isLogged;

    private final KeyOrder keys = new KeyOrder();
    private final UnacknowledgedSet unacknowledged;
    /** The ids of those that are out, by offset. */
    private final Map<Long, Long> leases = new HashMap<>();

    private final Redeliveries again = new Redeliveries();

    /** The ids of the leases from before a restart. The log does not say which went to an ordered pop. */
    private final Set<Long> inherited = new HashSet<>();

    private long learnedTo = -1;
    private int beingKept;
    private boolean hasBegun;
    private boolean revoked;
    private boolean closed;

    SharedQueue(OwnedQueues.Held held, LeaseManager manager, LeaseServices tools) {
        this.held = held;
        this.manager = manager;
        this.cursor = tools.consumer().open(held);
        this.inFlight = tools.inFlight();
        this.context = tools.context();
        this.failing = tools.failing();
        this.fetcher = tools.consumer().fetcher();
        this.isLogged = manager.isPool() && manager.config().isShared();
        this.unacknowledged = new UnacknowledgedSet(held.offset());
    }

    void open() {
        if (isLogged) {
            long nowMs = fetcher.nowMs();
            unacknowledged.inherit(manager.owned().leases(held)).forEach((offset, lease) -> {
                if (lease.id() == Lease.NOBODY) {
                    redeliverAfter(offset, lease.untilMs() - nowMs);
                } else {
                    inherited.add(lease.id());
                    lease(lease.id(), offset, null, lease.untilMs() - nowMs);
                }
            });
            cursor.moveTo(unacknowledged.next());
        }
        refresh();
    }

    /** A pool that only served retries may have held it for long, while consumers that pull went on committing. */
    void begin(ConsumerOffsets offsets) {
        if (!hasBegun && isLogged && !closed && held.number() != Consumption.RETRY_QUEUE) {
            unacknowledged.readTo(Math.max(unacknowledged.next(), offsets.resume(held.reader(), held.number())));
            cursor.moveTo(unacknowledged.next());
            refresh();
        }
        hasBegun = true;
    }

    boolean belongsTo(String group, long topicId) {
        return manager.config().group().name().equals(group) && manager.topicId() == topicId;
    }

    int leases() {
        return leases.size();
    }

    boolean isReady(ReceiveLimits wanted) {
        boolean isOffered = !wanted.is(PopTerms.Kind.RETRIES) || held.number() == Consumption.RETRY_QUEUE;
        return isOffered && isReady(wanted.takes(), isOneAtATime(wanted));
    }

    /** For a client that takes only what that filter accepts. */
    private boolean isReady(Filter takes, boolean isOneAtATime) {
        boolean hasNew =
                cursor.isReady(manager.config()) && unacknowledged.size() < (isOneAtATime ? 1 : MAX_UNACKNOWLEDGED);
        return mayGrant() && (hasNew || lacksKeys() || (again.hasAnyFor(takes) && (!isOneAtATime || leases.isEmpty())));
    }

    /** Call it when the config changes. */
    void configure() {
        cursor.forgetDelay();
        again.forgetRefusals();
        refresh();
    }

    /** One call at a time. It may find nothing, though it {@link #isReady}. */
    Future<Granted> grant(ReceiveLimits wanted) {
        if (lacksKeys()) {
            return learnNextKey().map(Granted.NONE);
        }
        Long offset = again.firstFor(wanted.takes());
        if (offset != null) {

            return readAgain(offset).map(chunk -> mayGrant() ? grantAgain(offset, chunk, wanted) : Granted.NONE);
        }
        SluiceException full = isLogged ? manager.owned().leaseRefusal() : null;
        if (full != null) {
            return Future.failedFuture(full);
        }
        FetchLimits limits = new FetchLimits(isOneAtATime(wanted) ? 1 : wanted.count(), wanted.bytes());
        return cursor.readMessages(manager.config(), wanted.filter(), limits, records -> copy(records, Long.MAX_VALUE))
                .map(chunk -> mayGrant() ? grantNew(chunk, wanted) : Granted.NONE);
    }

    /** For leases that the table has just ended. Completes once what comes of it is durable. */
    Future<?> settle(List<InFlightTable.Entry> ended, Settlement.Answer answer) {
        return switch (answer.kind()) {
            case ACK ->
                acknowledge(ended.stream().map(InFlightTable.Entry::offset).toList());
            case FAIL ->
                Future.join(ended.stream()
                        .map(entry -> fail(entry, answer.error(), answer.ms()))
                        .toList());
            case EXTEND -> keep(ended, entry -> lease(entry.id(), entry.offset(), entry.pop(), answer.ms()));
            case GIVE_BACK -> keep(ended, entry -> redeliverAfter(entry.offset(), 0));
        };
    }

    /** In a shared group the lease was the wait, so no back-off follows it. */
    void lapse(InFlightTable.Entry entry) {
        SubscriptionSettings settings = manager.config().settings();
        int failures = unacknowledged.failures(entry.offset()) + 1;
        InFlightTable.Popped pop = entry.pop();
        boolean retries = (pop != null && settings.retries() == null)
                ? failures <= pop.terms().retries()
                : settings.retriesAfter(failures);
        long retryAfterMs = isLogged ? 0 : Settlement.Answer.AS_SUBSCRIBED;
        fail(entry, LATE, retries ? retryAfterMs : Consumption.GIVE_UP);
    }

    /** Gives the queue back once its leases have ended. */
    void revoke() {
        revoked = true;

        announce();
    }

    /** What is not done will be delivered again, to the queue's next owner. */
    void close() {
        closed = true;
        cursor.cancelWait();
        leases.values().forEach(inFlight::cancel);
        leases.clear();
        manager.owned().release(held.number(), held.token());
    }

    private Future<FetchChunk<List<MessageLeases.Found>>> readAgain(long offset) {
        return cursor.at(offset)
                .readMessages(ReadRules.NONE, Filter.ALL, new FetchLimits(1, 0), records -> copy(records, offset + 1));
    }

    /** The log has no keys of the messages that were leased before a restart, or before the order was set. */
    private boolean lacksKeys() {
        return order() == SubscriptionSettings.Order.KEY && keys.size() < unacknowledged.size();
    }

    private Future<?> learnNextKey() {
        long offset = Stream.concat(unacknowledged.after(learnedTo), unacknowledged.after(-1))
                .filter(each -> !keys.has(each))
                .findFirst()
                .orElseThrow();
        learnedTo = offset;
        return readAgain(offset).onSuccess(chunk -> {
            if (unacknowledged.has(offset)) {
                keys.add(
                        offset,
                        chunk.content().isEmpty()
                                ? null
                                : chunk.content().get(0).message().attributes().key());
            }
        });
    }

    private void refresh() {
        cursor.cancelWait();
        if (!closed && !cursor.isReady(manager.config())) {
            cursor.await(manager.config(), this::refresh);
        }
        announce();
    }

    private Future<?> acknowledge(List<Long> offsets) {
        offsets.forEach(leases::remove);
        offsets.forEach(offset -> keys.finish(offset).ifPresent(again::add));
        Map<Long, Long> done = unacknowledged.finish(offsets);
        if (closed) {
            return Future.succeededFuture();
        }
        Future<?> stored = isLogged
                ? manager.owned().keep(new LeaseChange(held.key(), Map.of(), done))
                : manager.owned()
                        .commit(List.of(new QueueCommit(held.number(), held.token(), unacknowledged.first(), false)));
        announce();
        return stored;
    }

    /** Completes once the message is sure to come again, or is a dead letter. */
    private Future<?> fail(InFlightTable.Entry entry, String error, long retryAfterMs) {
        long offset = entry.offset();
        leases.remove(offset);
        int failures = unacknowledged.fail(offset);
        RetryDecision decision = retryAfterMs == Settlement.Answer.AS_SUBSCRIBED
                ? RetryDecision.under(manager.config().settings(), failures, error)
                : new RetryDecision(failures, Math.min(retryAfterMs, Limits.MAX_DELAY_MS), error);
        if (!decision.givesUp() && (failsInPlace(entry) || !held.reader().isGroup())) {
            return keep(List.of(entry), same -> redeliverAfter(offset, decision.retryAfterMs()));
        }
        InFlightTable.Popped pop = entry.pop();
        return handBack(offset, pop == null ? decision : decision.setting(Map.of(PopTerms.FIRST_POP_TIME, pop.atMs())));
    }

    /** If the copy cannot be stored, only that is tried again: another delivery would use up an attempt. */
    private Future<?> handBack(long offset, RetryDecision decision) {
        beingKept++;
        return failing.take(() -> manager.owned()
                        .fail(held.number(), held.token(), offset, decision)
                        .mapEmpty())
                .transform(kept -> {
                    beingKept--;
                    if (kept.succeeded()) {
                        return acknowledge(List.of(offset));
                    }
                    if (!closed) {
                        context.owner().setTimer(AFTER_A_FAULT_MS, later -> handBack(offset, decision));
                    }
                    announce();
                    return Future.succeededFuture();
                });
    }

    private static List<MessageLeases.Found> copy(DeliverableRecords records, long beforeOffset) {
        List<MessageLeases.Found> found = new ArrayList<>();
        while (records.next() && records.offset() < beforeOffset) {
            LogRecord batch = records.batch();
            found.add(new MessageLeases.Found(
                    records.copy(), batch.position() + records.message().index(), batch.sender()));
        }
        return found;
    }

    private Granted grantNew(FetchChunk<List<MessageLeases.Found>> chunk, ReceiveLimits wanted) {
        long before = unacknowledged.next();
        cursor.advance(chunk);
        List<MessageLeases.Found> fresh = new ArrayList<>();
        List<MessageLeases.Found> refused = new ArrayList<>();
        for (MessageLeases.Found found : chunk.content()) {
            Attributes message = found.message().attributes();
            boolean isTaken = isFor(wanted, message);
            boolean matters = isTaken || isWantedByAnother(message) || held.number() == Consumption.RETRY_QUEUE;
            long offset = found.message().offset();
            if (matters && unacknowledged.add(offset, message.attempts()) && isNextOfItsKey(offset, message)) {
                (isTaken ? fresh : refused).add(found);
            }
        }
        unacknowledged.readTo(chunk.nextOffset());
        cursor.moveTo(unacknowledged.next());
        refused.forEach(found -> setAside(found.message(), wanted.takes()));
        Granted granted = grant(fresh, wanted);
        if (unacknowledged.next() > before && unacknowledged.size() == 0) {
            acknowledge(List.of());
        }
        refresh();
        return granted;
    }

    private Granted grantAgain(long offset, FetchChunk<List<MessageLeases.Found>> chunk, ReceiveLimits wanted) {
        if (chunk.content().isEmpty()) { // it has expired meanwhile
            again.remove(offset);
            cursor.countPassedOver();
            acknowledge(List.of(offset));
            return Granted.NONE;
        }
        StoredMessage message = chunk.content().get(0).message();
        if (!isNextOfItsKey(offset, message.attributes())) {
            again.remove(offset);
            return Granted.NONE;
        }
        if (!isFor(wanted, message.attributes())) {
            setAside(message, wanted.takes());
            return Granted.NONE;
        }
        again.remove(offset);
        return grant(chunk.content(), wanted);
    }

    /** Keeps a message for a member that wants it. If none does any more, it is a dead letter or counts as skipped. */
    private void setAside(StoredMessage message, Filter refusedBy) {
        long offset = message.offset();
        if (isWantedByAnother(message.attributes())) {
            again.addRefused(offset, refusedBy);
            announce();
            return;
        }
        again.remove(offset);
        if (unacknowledged.failures(offset) > 0 || held.number() == Consumption.RETRY_QUEUE) {
            handBack(offset, new RetryDecision(unacknowledged.failures(offset), Consumption.GIVE_UP, UNWANTED));
        } else {
            cursor.countPassedOver();
            acknowledge(List.of(offset));
        }
    }

    /** Under key order, any other waits until the one before it is done, and is then read again. */
    private boolean isNextOfItsKey(long offset, Attributes message) {
        return order() != SubscriptionSettings.Order.KEY || keys.admit(offset, message.key());
    }

    private boolean isWantedByAnother(Attributes message) {
        Filter wanted = manager.config().wanted();
        return wanted != null && wanted.accepts(message);
    }

    private Granted grant(List<MessageLeases.Found> messages, ReceiveLimits wanted) {
        List<MessageLeases.Leased> granted = new ArrayList<>();
        Map<Long, Lease> leases = new HashMap<>();
        for (MessageLeases.Found found : messages) {
            StoredMessage message = found.message();
            long id = inFlight.newId(held.number(), message.offset());
            Lease lease = lease(id, message.offset(), popped(message, wanted.pop()), wanted.leaseMs());
            leases.put(message.offset(), lease);
            granted.add(new MessageLeases.Leased(id, held.number(), lease.failures() + 1, lease.untilMs(), found));
            cursor.countDelivered(1, message.body().readableBytes());
        }
        return new Granted(granted, keep(wanted.is(PopTerms.Kind.RETRIES) ? Map.of() : leases));
    }

    private InFlightTable.@Nullable Popped popped(StoredMessage message, @Nullable PopTerms config) {
        Map<String, String> properties = message.attributes().properties();
        return config == null
                ? null
                : new InFlightTable.Popped(
                        config, properties.getOrDefault(PopTerms.FIRST_POP_TIME, Long.toString(fetcher.nowMs())));
    }

    private Lease lease(long id, long offset, InFlightTable.@Nullable Popped pop, long forMs) {
        long untilMs = fetcher.nowMs() + forMs;
        inFlight.add(new InFlightTable.Entry(this, id, offset, pop, untilMs));
        leases.put(offset, id);
        return new Lease(id, untilMs, unacknowledged.failures(offset));
    }

    private Lease redeliverAfter(long offset, long afterMs) {
        leases.remove(offset);
        context.owner().setTimer(Math.max(1, afterMs), due -> {
            again.add(offset);
            announce();
        });
        return new Lease(Lease.NOBODY, fetcher.nowMs() + afterMs, unacknowledged.failures(offset));
    }

    private Future<?> keep(List<InFlightTable.Entry> ended, Function<InFlightTable.Entry, Lease> change) {
        Future<?> kept = keep(ended.stream().collect(Collectors.toMap(InFlightTable.Entry::offset, change)));
        announce();
        return kept;
    }

    private Future<?> keep(Map<Long, Lease> leases) {
        return isLogged && !closed && !leases.isEmpty()
                ? manager.owned().keep(new LeaseChange(held.key(), leases, Map.of(0L, unacknowledged.first())))
                : Future.succeededFuture();
    }

    private void announce() {
        if (revoked && !closed && leases.isEmpty() && beingKept == 0) {
            close();
        } else if (isReady(Filter.ALL, false)) {
            manager.wake(this);
        }
    }

    private boolean mayGrant() {
        return !revoked && !closed && !manager.config().isPaused(held.number());
    }

    /** A retry has passed a filter once, so a pull gets one that no member's filter accepts now. */
    private boolean isFor(ReceiveLimits wanted, Attributes message) {
        return wanted.takes().accepts(message) || (wanted.is(PopTerms.Kind.RETRIES) && !isWantedByAnother(message));
    }

    private boolean isOneAtATime(ReceiveLimits wanted) {
        return order() == SubscriptionSettings.Order.QUEUE || wanted.is(PopTerms.Kind.ORDERED);
    }

    /** A retry queue would let later messages overtake it. */
    private boolean failsInPlace(InFlightTable.Entry lease) {
        InFlightTable.Popped pop = lease.pop();
        return inherited.remove(lease.id())
                || order() != SubscriptionSettings.Order.NONE
                || (pop != null && pop.terms().kind() == PopTerms.Kind.ORDERED);
    }

    private SubscriptionSettings.Order order() {
        return Objects.requireNonNullElse(manager.config().settings().order(), SubscriptionSettings.Order.NONE);
    }
}
