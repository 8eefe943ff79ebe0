package io.sluice.store.state;

import io.netty.buffer.ByteBuf;
import io.sluice.wire.Bytes;
import java.util.Map;
import java.util.Objects;

/**
 * Records which messages of a queue a shared group has leased, and which it has acknowledged. The group's offset moves
 * past the acknowledged messages that directly follow it.
 *
 * @param leases by offset
 * @param done the end of each run of offsets, which is not in it, by its first
 */
public record LeaseChange(GroupQueue queue, Map<Long, Lease> leases, Map<Long, Long> done) implements Mutation {
    static LeaseChange read(ByteBuf in) {
        return new LeaseChange(
                GroupQueue.read(in),
                Tables.read(in, Bytes::readVarlong, Lease::read),
                Tables.read(in, Bytes::readVarlong, Bytes::readVarlong));
    }

    @Override
    public void write(ByteBuf out) {
        queue.write(out);
        Tables.write(out, leases, Tables::writeNumber, Lease::write);
        Tables.write(out, done, Tables::writeNumber, Tables::writeNumber);
    }

    @Override
    public void applyTo(LogState state, Time time) {
        long offset = Objects.requireNonNullElse(state.offsets().find(queue), 0L);
        state.offsets().put(queue, state.leases().apply(this, offset), false);
    }
}
