package io.sluice.store.state;

import io.netty.buffer.ByteBuf;
import io.sluice.wire.Bytes;
import java.util.Map;

/** Replaces what these topics have in the archive, by their ids. Repeating it changes nothing. */
public record ArchiveChange(long lineage, Map<Long, ArchivedTopic> topics) implements Mutation {
    static ArchiveChange read(ByteBuf in) {
        return new ArchiveChange(in.readLong(), Tables.read(in, Bytes::readVarlong, ArchivedTopic::read));
    }

    @Override
    public void write(ByteBuf out) {
        Tables.write(out.writeLong(lineage), topics, Tables::writeNumber, ArchivedTopic::write);
    }

    @Override
    public void applyTo(LogState state, Time time) {
        state.archive().apply(this);
    }
}
