package io.sluice.store.state;

import io.netty.buffer.ByteBuf;
import io.sluice.heap.HeapLimit;
import io.sluice.wire.Bytes;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The pending half messages, and the outcomes of the latest transactions. Any thread may read it. */
public final class TransactionTable {

    /** How a transaction ended, and if it was committed, where its message went. A delayed one has no offset. */
    public record Outcome(boolean committed, int queue, long offset) {
        static final Outcome ROLLED_BACK = new Outcome(false, 0, 0);
    }

    private final Map<Long, HalfMessage> pending = new ConcurrentHashMap<>();

    /** Oldest first. */
    private final Map<Long, Outcome> outcomes = Collections.synchronizedMap(new LinkedHashMap<>());

    private final AtomicLong bytes = new AtomicLong();
    private final Shares shares = new Shares(HeapLimit.TRANSACTIONS);

    TransactionTable() {}

    public Shares shares() {
        return shares;
    }

    public @Nullable HalfMessage find(long id) {
        return pending.get(id);
    }

    /** A transaction is here before it stops being pending. */
    public @Nullable Outcome outcomeOf(long id) {
        return outcomes.get(id);
    }

    /** In no order. */
    public Stream<HalfMessage> all() {
        return pending.values().stream();
    }

    public int count() {
        return pending.size();
    }

    public long bytes() {
        return bytes.get();
    }

    public long countIn(long topicId) {
        return all().filter(each -> each.topicId() == topicId).count();
    }

    void put(HalfMessage prepared) {
        if (!pending.containsKey(prepared.id())) {
            shares.add(prepared.subject().claim());
            bytes.addAndGet(prepared.length());
        }
        pending.merge(prepared.id(), prepared, (was, copy) -> was.movedTo(copy.position()));
    }

    void noteCheck(long id, long timeMs) {
        pending.computeIfPresent(id, (same, was) -> was.checkedAt(timeMs));
    }

    void end(long id, Outcome outcome) {
        outcomes.putIfAbsent(id, outcome);
        HalfMessage ended = pending.remove(id);
        if (ended != null) {
            shares.remove(ended.subject().claim());
            bytes.addAndGet(-ended.length());
        }
        // Outcomes are kept so that a request which is repeated, or comes second, can be told what stands.
        while (outcomes.size() > HeapLimit.TRANSACTION_OUTCOMES.max()) {
            outcomes.remove(outcomes.keySet().iterator().next());
        }
    }

    void dropTopic(long topicId) {
        all().filter(each -> each.topicId() == topicId).forEach(each -> end(each.id(), Outcome.ROLLED_BACK));
    }

    void write(ByteBuf out) {
        Bytes.writeList(out, pending.values(), HalfMessage::write);
        Tables.write(out, outcomes, (id, to) -> to.writeLong(id), (outcome, to) -> {
            Bytes.writeVarlong(to.writeBoolean(outcome.committed), outcome.queue);
            Bytes.writeVarlong(to, outcome.offset);
        });
    }

    void read(ByteBuf in, boolean hasOwners) {
        Bytes.readList(in, Integer.MAX_VALUE, from -> HalfMessage.read(from, hasOwners))
                .forEach(this::put);
        outcomes.putAll(Tables.read(
                in,
                ByteBuf::readLong,
                from -> new Outcome(from.readBoolean(), Bytes.readCount(from), Bytes.readVarlong(from))));
    }
}
