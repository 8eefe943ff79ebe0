package io.sluice.store.state;

import io.netty.buffer.ByteBuf;
import io.sluice.store.format.QueueKey;
import io.sluice.store.format.RecordType;
import io.sluice.store.state.Mutation.ChangeLocks;
import io.sluice.store.state.Mutation.CommitOffsets;
import io.sluice.store.state.Mutation.DropTopic;
import io.sluice.store.state.Mutation.ForgetTimers;
import io.sluice.store.state.Mutation.Trim;
import io.sluice.wire.Bytes;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The record type under which each {@link Mutation} is stored, and how it is read back. */
final class MutationTypes {
    private static final Map<Class<?>, RecordType> TYPES = new HashMap<>();
    private static final Map<RecordType, Function<ByteBuf, ? extends Mutation>> READERS =
            new EnumMap<>(RecordType.class);

    static {
        add(RecordType.OFFSETS, CommitOffsets.class, CommitOffsets::read);
        add(RecordType.LOCKS, ChangeLocks.class, ChangeLocks::read);
        add(RecordType.TRIM, Trim.class, in -> new Trim(Tables.read(in, QueueKey::read, Bytes::readVarlong)));
        add(RecordType.DROP_TOPIC, DropTopic.class, in -> new DropTopic(Bytes.readVarlong(in)));
        add(RecordType.FORGET_TIMERS, ForgetTimers.class, in -> new ForgetTimers(Bytes.readVarlong(in)));
        add(RecordType.RELEASE, HeldMutation.Release.class, HeldMutation.Release::read);
        add(RecordType.RELEASE_LISTED, HeldMutation.ReleaseListed.class, HeldMutation.ReleaseListed::read);
        add(RecordType.FORGET_HELD, HeldMutation.Forget.class, in -> new HeldMutation.Forget(Bytes.readVarlong(in)));
        add(RecordType.NAMED_OFFSETS, ReaderMutation.CommitNamed.class, ReaderMutation.CommitNamed::read);
        add(RecordType.EXPIRE_NAMES, ReaderMutation.Expire.class, ReaderMutation.Expire::read);
        add(RecordType.SKIP, ReaderMutation.Skip.class, ReaderMutation.Skip::read);
        add(RecordType.PASS_OVER, ReaderMutation.PassOver.class, ReaderMutation.PassOver::read);
        add(RecordType.RESET, ReaderMutation.Reset.class, ReaderMutation.Reset::read);
        add(RecordType.DROP_READERS, ReaderMutation.Drop.class, ReaderMutation.Drop::read);
        add(RecordType.ARCHIVE, ArchiveChange.class, ArchiveChange::read);
        add(RecordType.LEASES, LeaseChange.class, LeaseChange::read);
        add(RecordType.RECALL, RecallMutation.Recall.class, in -> RecallMutation.Recall.read(in, true));
        add(
                RecordType.FORGET_RECALLS,
                RecallMutation.Forget.class,
                in -> new RecallMutation.Forget(Bytes.readVarlong(in)));
        add(
                RecordType.ROLL_BACK,
                TransactionMutation.RollBack.class,
                in -> new TransactionMutation.RollBack(in.readLong()));
        add(RecordType.CHECKED, TransactionMutation.Checked.class, TransactionMutation.Checked::read);
    }

    private MutationTypes() {}

    static RecordType of(Class<?> mutation) {
        return Objects.requireNonNull(TYPES.get(mutation), () -> mutation + " has no record type");
    }

    /** Returns null for a type that is not a mutation. */
    static @Nullable Mutation read(RecordType type, ByteBuf in) {
        Function<ByteBuf, ? extends Mutation> reader = READERS.get(type);
        return reader == null ? null : reader.apply(in);
    }

    private static <M extends Mutation> void add(RecordType type, Class<M> mutation, Function<ByteBuf, M> reader) {
        TYPES.put(mutation, type);
        READERS.put(type, reader);
    }
}
