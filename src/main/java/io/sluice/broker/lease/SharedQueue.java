package io.sluice.broker.lease;

import io.sluice.broker.api.MessageLeases;
import io.sluice.broker.api.PopTerms;
import io.sluice.broker.api.StoredMessage;
import io.sluice.broker.delivery.DeliverableRecords;
import io.sluice.broker.delivery.FetchChunk;
import io.sluice.broker.delivery.FetchLimits;
import io.sluice.broker.delivery.QueueCursor;
import io.sluice.broker.group.ConsumerOffsets;
import io.sluice.broker.group.OwnedQueues;
import io.sluice.broker.group.ReadRules;
import io.sluice.broker.retry.RetryDecision;
import io.sluice.model.Attributes;
import io.sluice.model.Filter;
import io.sluice.model.SluiceException;
import io.sluice.model.SubscriptionSettings;
import io.sluice.store.format.LogRecord;
import io.sluice.wire.Consumption;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One queue that a {@link LeaseManager} holds. It reads the queue, and chooses which messages go to which request.
 * {@link QueueLeases} sees them through from there.
 */
final class SharedQueue implements QueueLeases.Listener {
    private static final int MAX_UNACKNOWLEDGED = 10_000;

    private static final String UNWANTED = "No member's filter accepts it any more.";

    private final OwnedQueues.Held held;
    private final LeaseManager manager;
    private final QueueCursor cursor;
    private final ConsumerOffsets offsets;
    private final KeyOrder keys = new KeyOrder();
    private final UnacknowledgedSet unacknowledged;
    private final QueueLeases leases;

    private final Redeliveries again = new Redeliveries();

    private final LiteBacklog lite = new LiteBacklog();
    private long learnedTo = -1;

    private boolean hasBegun;
    private boolean revoked;

    SharedQueue(OwnedQueues.Held held, LeaseManager manager, LeaseServices tools) {
        this.held = held;
        this.manager = manager;
        this.cursor = tools.consumer().open(held);
        this.offsets = tools.consumer().offsets();
        this.unacknowledged = new UnacknowledgedSet(held.offset());
        this.leases = new QueueLeases(held, manager, tools, unacknowledged, this);
    }

    void open() {
        if (leases.isLogged) {
            leases.inherit();
            cursor.moveTo(unacknowledged.next());
        }
        refresh();
    }

    /** A pool that only served retries may have held it for long, while consumers that pull went on committing. */
    void begin() {
        if (!hasBegun && leases.isLogged && !leases.isClosed() && held.number() != Consumption.RETRY_QUEUE) {
            unacknowledged.readTo(Math.max(unacknowledged.next(), offsets.resume(held.reader(), held.number())));
            cursor.moveTo(unacknowledged.next());
            refresh();
        }
        hasBegun = true;
    }

    int leases() {
        return leases.count();
    }

    boolean isReady(ReceiveLimits wanted) {
        boolean isOffered = !wanted.is(PopTerms.Kind.RETRIES) || held.number() == Consumption.RETRY_QUEUE;
        return isOffered && isReady(wanted.takes(), wanted.liteTopics(), isOneAtATime(wanted));
    }

    /** For a client that takes only what that filter accepts, in those lite topics. */
    private boolean isReady(Filter takes, @Nullable Set<String> liteTopics, boolean isOneAtATime) {
        boolean hasNew =
                cursor.isReady(manager.config()) && unacknowledged.size() < (isOneAtATime ? 1 : MAX_UNACKNOWLEDGED);
        boolean hasOld = again.hasAnyFor(takes) || lite.hasAnyOf(liteTopics);
        return mayGrant() && (hasNew || lacksKeys() || (hasOld && (!isOneAtATime || leases.count() == 0)));
    }

    /** Call it when the config changes. */
    void configure() {
        cursor.forgetDelay();
        again.forgetRefusals();
        refresh();
    }

    /** One call at a time. It may find nothing, though it {@link #isReady}. */
    Future<QueueLeases.Granted> grant(ReceiveLimits wanted) {
        if (lacksKeys()) {
            return learnNextKey().map(QueueLeases.Granted.NONE);
        }
        if (!again.hasAnyFor(wanted.takes())) {
            lite.takeOneOf(wanted.liteTopics()).ifPresent(again::add);
        }
        Long offset = again.firstFor(wanted.takes());
        if (offset != null) {

            return readAgain(offset)
                    .map(chunk -> mayGrant() ? grantAgain(offset, chunk, wanted) : QueueLeases.Granted.NONE);
        }
        SluiceException full = leases.isLogged ? offsets.leaseRefusal() : null;
        if (full != null) {
            return Future.failedFuture(full);
        }
        FetchLimits limits = new FetchLimits(isOneAtATime(wanted) ? 1 : wanted.count(), wanted.bytes());
        return cursor.readMessages(manager.config(), wanted.filter(), limits, records -> copy(records, Long.MAX_VALUE))
                .map(chunk -> mayGrant() ? grantNew(chunk, wanted) : QueueLeases.Granted.NONE);
    }

    @Override
    public void onDue(long offset) {
        again.add(offset);
        announce();
    }

    @Override
    public void onSettled(List<Long> done) {
        done.forEach(offset -> keys.finish(offset).ifPresent(again::add));
        announce();
    }

    /**
     * Messages of lite topics that nobody subscribes to are kept for a member that may come. Once they fill the queue
     * and hold up the others, those that have waited longest count as skipped.
     */
    void skipUnwantedLiteTopics(Predicate<String> isWanted) {
        if (unacknowledged.size() < MAX_UNACKNOWLEDGED || !mayGrant()) {
            return;
        }
        for (String name : lite.names()) {
            if (unacknowledged.size() > MAX_UNACKNOWLEDGED / 2 && !isWanted.test(name)) {
                List<Long> skipped = keys.removeKeyOf(lite.take(name));
                skipped.forEach(offset -> cursor.countPassedOver());
                leases.acknowledge(skipped);
            }
        }
    }

    /** Gives the queue back once its leases have ended. */
    void revoke() {
        revoked = true;

        announce();
    }

    /** What is not done will be delivered again, to the queue's next owner. */
    void close() {
        leases.close();
        cursor.cancelWait();
        manager.owned().release(held.number(), held.token());
    }

    private Future<FetchChunk<List<MessageLeases.Found>>> readAgain(long offset) {
        return cursor.at(offset)
                .readMessages(ReadRules.NONE, Filter.ALL, new FetchLimits(1, 0), records -> copy(records, offset + 1));
    }

    /** The log has no keys of the messages that were leased before a restart, or before the order was set. */
    private boolean lacksKeys() {
        return isKeyed() && keys.size() < unacknowledged.size();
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
                                : manager.order()
                                        .keyOf(chunk.content().get(0).message().attributes()));
            }
        });
    }

    private void refresh() {
        cursor.cancelWait();
        if (!leases.isClosed() && !cursor.isReady(manager.config())) {
            cursor.await(manager.config(), this::refresh);
        }
        announce();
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

    private QueueLeases.Granted grantNew(FetchChunk<List<MessageLeases.Found>> chunk, ReceiveLimits wanted) {
        long before = unacknowledged.next();
        cursor.advance(chunk);
        List<MessageLeases.Found> fresh = new ArrayList<>();
        List<MessageLeases.Found> refused = new ArrayList<>();
        for (MessageLeases.Found found : chunk.content()) {
            Attributes message = found.message().attributes();
            boolean isTaken = isFor(wanted, message);
            boolean matters = isTaken || isWantedByAnother(message) || held.number() == Consumption.RETRY_QUEUE;
            long offset = found.message().offset();
            if (matters
                    && unacknowledged.add(offset, message.attempts())
                    && isNextOfItsKey(offset, message)
                    && isInLiteTopicsOf(wanted, offset, message)) {
                (isTaken ? fresh : refused).add(found);
            }
        }
        unacknowledged.readTo(chunk.nextOffset());
        cursor.moveTo(unacknowledged.next());
        if (!leases.isLogged) { // or else the log says which have been delivered
            manager.noteDelivered(held, unacknowledged.next());
        }
        refused.forEach(found -> setAside(found.message(), wanted.takes()));
        QueueLeases.Granted granted = leases.grant(fresh, wanted);
        if (unacknowledged.next() > before && unacknowledged.size() == 0) {
            leases.acknowledge(List.of());
        }
        refresh();
        return granted;
    }

    private QueueLeases.Granted grantAgain(
            long offset, FetchChunk<List<MessageLeases.Found>> chunk, ReceiveLimits wanted) {
        if (chunk.content().isEmpty()) { // it has expired meanwhile
            again.remove(offset);
            cursor.countPassedOver();
            leases.acknowledge(List.of(offset));
            return QueueLeases.Granted.NONE;
        }
        StoredMessage message = chunk.content().get(0).message();
        if (!isNextOfItsKey(offset, message.attributes()) || !isInLiteTopicsOf(wanted, offset, message.attributes())) {
            again.remove(offset);
            announce();
            return QueueLeases.Granted.NONE;
        }
        if (!isFor(wanted, message.attributes())) {
            setAside(message, wanted.takes());
            return QueueLeases.Granted.NONE;
        }
        again.remove(offset);
        return leases.grant(chunk.content(), wanted);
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
            leases.handBack(offset, new RetryDecision(unacknowledged.failures(offset), Consumption.GIVE_UP, UNWANTED));
        } else {
            cursor.countPassedOver();
            leases.acknowledge(List.of(offset));
        }
    }

    /** Under key order, any other waits until the one before it is done, and is then read again. */
    private boolean isNextOfItsKey(long offset, Attributes message) {
        return !isKeyed() || keys.admit(offset, manager.order().keyOf(message));
    }

    private boolean isKeyed() {
        SubscriptionSettings.Order order = manager.order();
        return order == SubscriptionSettings.Order.KEY || order == SubscriptionSettings.Order.FIFO;
    }

    /** Keeps the message for another member if this one does not subscribe to its lite topic. */
    private boolean isInLiteTopicsOf(ReceiveLimits wanted, long offset, Attributes message) {
        boolean isTaken = wanted.takesLiteTopicOf(message);
        if (!isTaken) {
            lite.add(message, offset);
        }
        return isTaken;
    }

    private boolean isWantedByAnother(Attributes message) {
        Filter wanted = manager.config().wanted();
        return wanted != null && wanted.accepts(message);
    }

    private void announce() {
        if (revoked && !leases.isClosed() && leases.areSettled()) {
            close();
        } else if (isReady(Filter.ALL, null, false)) {
            manager.wake(this);
        }
    }

    private boolean mayGrant() {
        return !revoked && !leases.isClosed() && !manager.config().isPaused(held.number());
    }

    /** A retry has passed a filter once, so a pull gets one that no member's filter accepts now. */
    private boolean isFor(ReceiveLimits wanted, Attributes message) {
        return wanted.takes().accepts(message) || (wanted.is(PopTerms.Kind.RETRIES) && !isWantedByAnother(message));
    }

    private boolean isOneAtATime(ReceiveLimits wanted) {
        return manager.order() == SubscriptionSettings.Order.QUEUE || wanted.is(PopTerms.Kind.ORDERED);
    }
}
