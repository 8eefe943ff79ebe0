package io.sluice.broker.lease;

import io.sluice.broker.api.MessageLeases;
import io.sluice.broker.api.PopTerms;
import io.sluice.broker.api.StoredMessage;
import io.sluice.broker.fetch.Fetcher;
import io.sluice.broker.group.OwnedQueues;
import io.sluice.broker.group.Presence;
import io.sluice.broker.retry.RetryDecision;
import io.sluice.model.ErrorCode;
import io.sluice.model.Limits;
import io.sluice.model.SubscriptionSettings;
import io.sluice.store.log.Write;
import io.sluice.store.state.Lease;
import io.sluice.store.state.LeaseChange;
import io.sluice.wire.Consumption;
import io.sluice.wire.QueueCommit;
import io.sluice.wire.Settlement;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The leases of one {@link SharedQueue}, from their grant to their outcome. It commits up to the first message that is
 * not done. For a shared group it also logs each lease and acknowledgement, and goes on from those.
 */
final class QueueLeases {
    private static final long AFTER_A_FAULT_MS = 1000;
    private static final String LATE = "It was not acknowledged before its lease lapsed.";

    /**
     * @param kept completes once the leases are durable, if they are to be
     * @param undo frees the messages, at the cost of no attempt, if the request fails after all
     */
    record Granted(List<MessageLeases.Leased> leases, Future<?> kept, Runnable undo) {
        static final Granted NONE = new Granted(List.of(), Future.succeededFuture(), () -> {});
    }

    /** Hears what has come of the messages. */
    interface Listener {
        /** That message is to go out again. */
        void onDue(long offset);

        /** Leases have ended, and these messages, if any, will not go out again. */
        void onSettled(List<Long> done);
    }

    private final OwnedQueues.Held held;
    private final LeaseManager manager;
    private final LeaseServices tools;
    private final Fetcher fetcher;
    private final UnacknowledgedSet unacknowledged;
    private final Listener listener;

    /** Whether they are in the log, as a shared group's are. */
    final boolean isLogged;

    /** The ids of those that are out, by offset. */
    private final Map<Long, Long> leases = new HashMap<>();

    /** The ids of the leases from before a restart. The log does not say which went to an ordered pop. */
    private final Set<Long> inherited = new HashSet<>();

    private int beingKept;
    private boolean closed;

    QueueLeases(
            OwnedQueues.Held held,
            LeaseManager manager,
            LeaseServices tools,
            UnacknowledgedSet unacknowledged,
            Listener listener) {
        this.held = held;
        this.manager = manager;
        this.tools = tools;
        this.fetcher = tools.consumer().fetcher();
        this.unacknowledged = unacknowledged;
        this.listener = listener;
        this.isLogged = manager.isPool() && manager.config().isShared();
    }

    /** Takes over the leases that the log has. */
    void inherit() {
        long nowMs = fetcher.nowMs();
        unacknowledged.inherit(tools.consumer().offsets().leases(held.key())).forEach((offset, lease) -> {
            if (lease.id() == Lease.NOBODY) {
                redeliverAfter(offset, lease.untilMs() - nowMs);
            } else {
                inherited.add(lease.id());
                lease(lease.id(), offset, null, lease.untilMs() - nowMs);
            }
        });
    }

    boolean belongsTo(String group, long topicId) {
        return manager.config().group().name().equals(group) && manager.topicId() == topicId;
    }

    int count() {
        return leases.size();
    }

    /** Whether no lease is out, and no failed message is still being stored. */
    boolean areSettled() {
        return leases.isEmpty() && beingKept == 0;
    }

    boolean isClosed() {
        return closed;
    }

    /** Ends every lease without an outcome. */
    void close() {
        closed = true;
        leases.values().forEach(tools.inFlight()::cancel);
        leases.clear();
    }

    Granted grant(List<MessageLeases.Found> messages, ReceiveLimits wanted) {
        List<MessageLeases.Leased> granted = new ArrayList<>();
        Map<Long, Lease> leases = new HashMap<>();
        for (MessageLeases.Found found : messages) {
            StoredMessage message = found.message();
            long id = tools.inFlight().newId(held.number(), message.offset());
            Lease lease = lease(id, message.offset(), popped(message, wanted.pop()), wanted.leaseMs());
            leases.put(message.offset(), lease);
            granted.add(new MessageLeases.Leased(id, held.number(), lease.failures() + 1, lease.untilMs(), found));
            fetcher.countDelivery(
                    held.reader().groupId(), held.queue(), 1, message.body().readableBytes());
        }
        return new Granted(granted, keep(wanted.is(PopTerms.Kind.RETRIES) ? Map.of() : leases), () -> undo(leases));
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
            case GIVE_BACK -> keep(ended, entry -> redeliverAfter(entry.offset(), answer.ms()));
        };
    }

    /** In a shared group, and over gRPC, the lease was the wait, so no back-off follows it. */
    void lapse(InFlightTable.Entry entry) {
        SubscriptionSettings settings = manager.config().settings();
        int failures = unacknowledged.failures(entry.offset()) + 1;
        InFlightTable.Popped pop = entry.pop();
        boolean retries = (pop != null && settings.retries() == null)
                ? failures <= pop.terms().retries()
                : settings.retriesAfter(failures);
        long retryAfterMs = isLogged || manager.kind() == Presence.Kind.GRPC ? 0 : Settlement.Answer.AS_SUBSCRIBED;
        fail(entry, LATE, retries ? retryAfterMs : Consumption.GIVE_UP);
    }

    Future<?> acknowledge(List<Long> offsets) {
        offsets.forEach(leases::remove);

        Map<Long, Long> done = unacknowledged.finish(offsets);
        if (closed) {
            return Future.succeededFuture();
        }
        Future<?> stored = isLogged
                ? tools.consumer().offsets().keep(new LeaseChange(held.key(), Map.of(), done))
                : manager.owned()
                        .commit(List.of(new QueueCommit(held.number(), held.token(), unacknowledged.first(), false)));
        listener.onSettled(offsets);
        return stored;
    }

    /** If the copy cannot be stored, only that is tried again: another delivery would use up an attempt. */
    Future<?> handBack(long offset, RetryDecision decision) {
        beingKept++;
        return tools.failing()
                .take(() -> manager.owned()
                        .fail(held.number(), held.token(), offset, decision, copy -> acknowledging(offset, copy))
                        .mapEmpty())
                .transform(kept -> {
                    beingKept--;
                    // A write whose outcome was unknown may be in the log all the same.
                    if (kept.succeeded()
                            || (isLogged && tools.consumer().offsets().isDone(held.key(), offset))) {
                        return acknowledge(List.of(offset));
                    }
                    if (!closed) {
                        fetcher.after(AFTER_A_FAULT_MS, () -> handBack(offset, decision));
                    }
                    listener.onSettled(List.of());
                    return Future.succeededFuture();
                });
    }

    /**
     * Logs the original as done in the copy's own group commit. With two commits, a master that took over between them
     * would inherit the lease, and make a second copy. For the same reason a queue that has passed on makes none.
     */
    private Write.Append acknowledging(long offset, Write.Append copy) {
        if (isLogged && closed) {
            throw ErrorCode.NOT_OWNER.exception("The queue has passed on, and its lease with it.");
        }
        return isLogged ? copy.togetherWith(new LeaseChange(held.key(), Map.of(), Map.of(offset, offset + 1))) : copy;
    }

    /** Nothing is written, since a write has just failed. If the log has these leases, a restart lets them lapse. */
    private void undo(Map<Long, Lease> granted) {
        granted.forEach((offset, lease) -> {
            if (leases.remove(offset, lease.id())) {
                tools.inFlight().cancel(lease.id());
                redeliverAfter(offset, AFTER_A_FAULT_MS);
            }
        });
        listener.onSettled(List.of());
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

    private InFlightTable.@Nullable Popped popped(StoredMessage message, @Nullable PopTerms config) {
        Map<String, String> properties = message.attributes().properties();
        return config == null
                ? null
                : new InFlightTable.Popped(
                        config, properties.getOrDefault(PopTerms.FIRST_POP_TIME, Long.toString(fetcher.nowMs())));
    }

    private Lease lease(long id, long offset, InFlightTable.@Nullable Popped pop, long forMs) {
        long untilMs = fetcher.nowMs() + forMs;
        tools.inFlight().add(new InFlightTable.Entry(this, id, offset, pop, untilMs));
        leases.put(offset, id);
        return new Lease(id, untilMs, unacknowledged.failures(offset));
    }

    private Lease redeliverAfter(long offset, long afterMs) {
        leases.remove(offset);
        fetcher.after(afterMs, () -> listener.onDue(offset));
        return new Lease(Lease.NOBODY, fetcher.nowMs() + afterMs, unacknowledged.failures(offset));
    }

    private Future<?> keep(List<InFlightTable.Entry> ended, Function<InFlightTable.Entry, Lease> change) {
        Future<?> kept = keep(ended.stream().collect(Collectors.toMap(InFlightTable.Entry::offset, change)));
        listener.onSettled(List.of());
        return kept;
    }

    private Future<?> keep(Map<Long, Lease> leases) {
        return isLogged && !closed && !leases.isEmpty()
                ? tools.consumer()
                        .offsets()
                        .keep(new LeaseChange(held.key(), leases, Map.of(0L, unacknowledged.first())))
                : Future.succeededFuture();
    }

    /** A retry queue would let later messages overtake it. */
    private boolean failsInPlace(InFlightTable.Entry lease) {
        InFlightTable.Popped pop = lease.pop();
        return inherited.remove(lease.id())
                || manager.order() != SubscriptionSettings.Order.NONE
                || (pop != null && pop.terms().kind() == PopTerms.Kind.ORDERED);
    }
}
