package io.sluice.broker.group;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.client.ProducerOptions;
import io.sluice.client.SluiceClient;
import io.sluice.model.Compression;
import io.sluice.model.Message;
import io.sluice.testing.RawConsumer;
import io.smallrye.mutiny.Multi;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** How much of the log is read for pulls that take 32 messages each. */
class PullCostTest extends OnOneNode {
    private static final int COUNT = 4000;

    @ParameterizedTest
    @EnumSource(names = {"NONE", "LZ4"})
    void aLargeBatchIsNotReadAgainForEachPull(Compression compression) throws IOException {
        List<String> bodies =
                IntStream.range(0, COUNT).mapToObj("%0100d"::formatted).toList();
        try (SluiceClient client = SluiceClient.create(node.namesrvAddress())) {
            client.producer(ProducerOptions.defaults().compression(compression))
                    .sendAll(Multi.createFrom()
                            .iterable(bodies)
                            .map(body -> Message.to("orders").queue(0).body(body)))
                    .collect()
                    .last()
                    .await()
                    .indefinitely();
        }

        assertThat(pullAll("*")).isEqualTo(bodies);
        assertThat(timesRead()).isBetween(0.5, 3.0);
    }

    @Test
    void aFilteredPullReadsLittleMoreThanItPasses() throws IOException {
        send(
                0,
                IntStream.range(0, COUNT)
                        .mapToObj(i -> i % 4 == 0 ? "paid" : "open")
                        .toArray(String[]::new));

        assertThat(pullAll("paid")).hasSize(COUNT / 4);
        assertThat(timesRead()).isBetween(0.5, 2.0);
    }

    private List<String> pullAll(String tags) throws IOException {
        RawConsumer consumer = stock("one").join(1, "orders=" + tags);
        List<String> bodies = new ArrayList<>();
        for (long offset = 0; offset < COUNT; ) {
            RawConsumer.Pulled pulled = consumer.pull("orders", 0, offset, "subVersion=1");
            assertThat(pulled.next()).as(pulled.remark()).isGreaterThan(offset);
            bodies.addAll(pulled.bodies());
            offset = pulled.next();
        }
        return bodies;
    }

    private double timesRead() {
        return node.broker().stats().bytesOut().doubleValue()
                / node.broker().store().sizeBytes();
    }
}
