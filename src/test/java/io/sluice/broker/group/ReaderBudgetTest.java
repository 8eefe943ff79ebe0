package io.sluice.broker.group;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.broker.api.HeapBudget;
import io.sluice.heap.HeapLimit;
import io.sluice.model.StartAt;
import io.sluice.testing.RawConsumer;
import io.sluice.testing.RawMember;
import io.sluice.wire.call.Subscribe;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** Connected consumers have a share of the heap, and one that does not fit is told so. */
class ReaderBudgetTest extends OnOneNode {
    @Test
    void aConsumerThatDoesNotFitIsRefusedUntilAnotherLeaves() throws IOException {
        long bytesPerQueue = HeapLimit.GROUP_QUEUES.entryBytes();
        HeapBudget budget = node.broker().members().budget();
        budget.reserve((HeapLimit.GROUP_QUEUES.max() - 7) * bytesPerQueue);
        RawMember first = joinAlone("one");
        Subscribe another = RawMember.request("audit", "two", topicId, "*", StartAt.EARLIEST);
        RawMember second = connect();
        RawConsumer puller = stock("three");

        assertThat(second.subscribe(another)).hasMessageContaining("no room").hasMessageContaining("-Xmx");
        assertThat(puller.pull("orders", 0, 0).remark()).contains("no room");

        leave(first);
        eventually(() -> assertThat(puller.pull("orders", 0, 0).code()).isEqualTo(19));
        assertThat(second.subscribe(another)).isNull();
    }
}
