package io.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.model.Compression;
import io.sluice.testing.Batches;
import io.sluice.testing.Http;
import io.sluice.testing.RawClient;
import io.sluice.testing.TestNode;
import io.sluice.wire.Bytes;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.batch.Sequence;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.Produce;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConsumeTest {
    @Test
    void aBodyThatCannotBeDecompressedIsReportedAndBecomesADeadLetter(@TempDir Path directory) throws IOException {
        try (TestNode node = TestNode.start(directory);
                RawClient producer = new RawClient(node.brokerPort())) {
            Http http = Http.to(node);
            long topicId = http.post("topics", "{'name':'orders','queues':1}")
                    .expect(201)
                    .json()
                    .get("id")
                    .asLong();
            Batch lying = Batches.of("not compressed");
            lying.bytes().setByte(5, Compression.LZ4.number());
            lying.bytes().setInt(0, Bytes.crc32c(lying.bytes(), 4, lying.sizeBytes() - 4));
            for (Batch batch : List.of(lying, Batches.of("good"))) {
                producer.call(Call.PRODUCE, new Produce(List.of(new Produce.Item(topicId, 0, Sequence.NONE, batch))));
            }

            String out = Cli.execute("", "consume", "orders", "--idle", "1s", "-n", node.namesrvAddress())
                    .expect(1)
                    .out();

            assertThat(out).isEqualTo("good\n");
            assertThat(http.get("groups/sluice-cli/dead-letters").text("/items/0/message/body"))
                    .isEqualTo("not compressed");
            assertThat(http.get("groups/sluice-cli/lag").text("/lag")).isEqualTo("0");
        }
    }
}
