package io.sluice.cluster.share;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.catalog.Catalog;
import io.sluice.cluster.LiveBroker;
import io.sluice.cluster.LivenessLease;
import io.sluice.cluster.Serving;
import io.sluice.model.Address;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LivenessTableTest {
    private final Serving serving = new Serving(Catalog.EMPTY);
    private final LivenessTable table = new LivenessTable(serving);

    @Test
    void aBrokerIsRoutedWhileItsEntryAndItsLeaseAgree() {
        table.onPublished(broker(7));
        assertThat(serving.brokers()).isEmpty();

        table.onLease(new LivenessLease("a", 7, 1000));
        pass(900);
        assertThat(serving.brokers()).containsExactly(broker(7));
        pass(100);
        assertThat(serving.brokers()).isEmpty();

        table.onLease(new LivenessLease("a", 7, 1000));
        assertThat(serving.brokers()).containsExactly(broker(7));
        table.onLease(new LivenessLease("a", 7, 0));
        assertThat(serving.brokers()).isEmpty();
    }

    @Test
    void aPauseOfThisNodeCostsNobodyTheirLease() {
        table.onPublished(broker(7));
        table.onLease(new LivenessLease("a", 7, 1000));

        table.tick(60_000);

        assertThat(serving.brokers()).containsExactly(broker(7));
    }

    @Test
    void anEarlierRunCanNeitherReturnNorTakeTheLaterOneOut() {
        table.onPublished(broker(7));
        table.onLease(new LivenessLease("a", 7, 1000));
        table.onLease(new LivenessLease("a", 9, 1000));
        assertThat(serving.brokers()).isEmpty();
        assertThat(table.unpublished()).containsExactly("a");

        table.onPublished(broker(9));
        table.onPublished(broker(7));
        table.onLease(new LivenessLease("a", 7, 0));

        assertThat(serving.brokers()).containsExactly(broker(9));
    }

    @Test
    void aDirectAnswerExtendsALeaseAndNeverBringsOneBack() {
        table.onPublished(broker(7));
        table.onLease(new LivenessLease("a", 7, 1000));
        pass(500);
        assertThat(table.overdue()).isEmpty();
        pass(100);
        assertThat(table.overdue()).containsExactly("a");

        table.extend(new LivenessLease("a", 7, 900));
        table.extend(new LivenessLease("a", 6, 5000));
        pass(800);
        assertThat(serving.brokers()).containsExactly(broker(7));

        pass(100);
        table.extend(new LivenessLease("a", 7, 900));

        assertThat(serving.brokers()).isEmpty();
        assertThat(table.unpublished()).isEmpty();
    }

    private void pass(long ms) {
        for (long passed = 0; passed < ms; passed += LivenessTable.TICK_MS) {
            table.tick(LivenessTable.TICK_MS);
        }
    }

    private static LiveBroker broker(long epoch) {
        return new LiveBroker("cluster", "a", "node-a", new Address("127.0.0.1", (int) epoch), Map.of(), epoch);
    }
}
