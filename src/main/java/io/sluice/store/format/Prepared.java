package io.sluice.store.format;

import io.netty.buffer.ByteBuf;
import io.sluice.wire.Bytes;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.batch.BatchCursor;

/**
 * A half message: a transaction's message, stored until its commit or rollback. The id is in the record's header, and
 * the rest is the payload.
 *
 * <pre>
 * | owner | group | check after | due time | batch |
 * </pre>
 *
 * @param id random and above 0, so that it means the same after the record is copied, and nothing if it is cut off
 * @param group of the producers that can be asked for the outcome
 * @param checkAfterMs how long they are left alone; 0 leaves it to the broker
 * @param dueMs before which the message is not delivered, even if it is committed; or 0
 * @param batch of one message
 */
public record Prepared(long id, Owner owner, String group, long checkAfterMs, long dueMs, Batch batch) {
    public Prepared(long id, String group, long checkAfterMs, long dueMs, Batch batch) {
        this(id, Owner.NOBODY, group, checkAfterMs, dueMs, batch);
    }

    /** A record of format 1 has no owner. */
    static Prepared read(long id, boolean hasOwner, ByteBuf in) {
        return new Prepared(
                id,
                hasOwner ? Owner.read(in) : Owner.NOBODY,
                Bytes.readText(in),
                Bytes.readVarlong(in),
                Bytes.readVarlong(in),
                new Batch(in.slice()));
    }

    public Prepared by(Owner user) {
        return new Prepared(id, user, group, checkAfterMs, dueMs, batch);
    }

    /** A cursor that is at the message. */
    public BatchCursor message() {
        BatchCursor cursor = batch.cursor();
        cursor.next();
        return cursor;
    }

    void write(ByteBuf out) {
        owner.write(out);
        Bytes.writeText(out, group);
        Bytes.writeVarlong(out, checkAfterMs);
        Bytes.writeVarlong(out, dueMs);
        out.writeBytes(batch.bytes(), 0, batch.sizeBytes());
    }
}
