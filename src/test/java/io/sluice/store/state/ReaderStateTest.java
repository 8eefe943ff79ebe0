package io.sluice.store.state;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ReaderStateTest {
    private static final Reader GROUP = Reader.group(7, 3);
    private static final Reader MEMBER = new Reader(7, 3, "küche");
    private static final Reader OTHER_TOPIC = new Reader(7, 4, "küche");

    private LogState state = LogState.empty();

    @Test
    void offsetsSkipsAndResetsSurviveTheirRecordsAndASnapshot() throws IOException {
        apply(new ReaderMutation.CommitNamed(MEMBER, Map.of(0, 5L, 1, 6L), false), 10);
        apply(new ReaderMutation.Skip(GROUP, 1, 2, 9), 11);
        apply(new ReaderMutation.Skip(GROUP, 1, 2, 12), 12);
        apply(new ReaderMutation.Reset(GROUP, Map.of(1, 20L)), 13);

        assertThat(state.broadcast().all())
                .isEqualTo(Map.of(MEMBER, new BroadcastTable.Named(10, Map.of(0, 5L, 1, 6L))));
        assertThat(state.jumps().of(GROUP, 1)).isEqualTo(new JumpTable.Jumps(10, 12, 12, 13));
        assertThat(state.offsets().find(GROUP.in(1))).isEqualTo(20);
    }

    @Test
    void aNameThatWasUsedMeanwhileDoesNotExpire() throws IOException {
        apply(new ReaderMutation.CommitNamed(MEMBER, Map.of(0, 5L), false), 10);
        apply(new ReaderMutation.CommitNamed(OTHER_TOPIC, Map.of(0, 5L), false), 10);
        apply(new ReaderMutation.CommitNamed(MEMBER, Map.of(), true), 30);

        apply(new ReaderMutation.Expire(List.of(MEMBER, OTHER_TOPIC), 20), 31);

        assertThat(state.broadcast().all()).containsOnlyKeys(MEMBER);
    }

    @Test
    void aDroppedSubscriptionLeavesTheGroupsOthers() throws IOException {
        for (Reader reader : List.of(GROUP, MEMBER, OTHER_TOPIC)) {
            apply(new ReaderMutation.Reset(reader, Map.of(0, 5L)), 10);
        }

        apply(new ReaderMutation.Drop(List.of(), List.of(GROUP), List.of(), 99), 11);

        assertThat(state.offsets().keys()).isEmpty();
        assertThat(state.broadcast().all()).containsOnlyKeys(OTHER_TOPIC);
        assertThat(state.jumps().of(GROUP, 0).resetAtMs()).isZero();
        assertThat(state.jumps().droppedThrough()).isEqualTo(99);
    }

    /** Through its stored form, and then through a snapshot. */
    private void apply(Mutation mutation, long timeMs) throws IOException {
        ByteBuf bytes = Unpooled.buffer();
        mutation.write(bytes);
        MutationTypes.read(mutation.type(), bytes).applyTo(state, new Mutation.Time(timeMs, timeMs));
        state.writeSnapshot(bytes);
        state = LogState.fromSnapshot(bytes);
    }
}
