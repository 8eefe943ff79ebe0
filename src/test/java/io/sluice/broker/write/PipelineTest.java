package io.sluice.broker.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.testing.RawClient;
import io.sluice.testing.TestNode;
import io.sluice.testing.TroubledDisk;
import io.sluice.wire.frame.Frame;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Three large sends, of which the later two are written while the sync of the first is stalled. */
class PipelineTest {
    private static final int BODY_BYTES = 1100 << 10;

    private final TroubledDisk disk = new TroubledDisk();
    private TestNode node;
    private RawClient producer;
    private RawClient observer;

    @BeforeEach
    void sendBehindAStalledSync(@TempDir Path directory) throws IOException {
        node = TestNode.start(directory, disk);
        producer = new RawClient(node.brokerPort());
        observer = new RawClient(node.brokerPort());
        producer.send("orders", 0, "first");
        File segment = directory.resolve("commitlog/00000000000000000000.log").toFile();
        disk.stallSyncs();
        for (int i = 1; i <= 3; i++) {
            long written = (long) i * BODY_BYTES;
            producer.write(producer.sendRequest("orders", 0, new byte[BODY_BYTES]));
            await().until(() -> segment.length() > written && disk.stalledSyncs.get() > 0);
        }
    }

    @AfterEach
    void stop() throws IOException {
        disk.resumeSyncs();
        producer.close();
        observer.close();
        node.close();
    }

    @Test
    void nothingShowsBeforeItsSyncAndThenAllDoesInOrder() throws IOException {
        assertThat(observer.maxOffset("orders", 0)).isEqualTo(1);

        disk.resumeSyncs();

        assertThat(answers()).map(answer -> answer.fields().find("queueOffset")).containsExactly("1", "2", "3");
        assertThat(observer.maxOffset("orders", 0)).isEqualTo(4);
    }

    @Test
    void aFailedSyncFailsEveryGroupBehindIt() throws IOException {
        disk.failSyncs = true;
        disk.resumeSyncs();

        assertThat(answers()).map(Frame::remark).allMatch(remark -> remark.startsWith("Outcome unknown"));
        assertThat(observer.maxOffset("orders", 0)).isEqualTo(1);
    }

    private List<Frame> answers() throws IOException {
        List<Frame> answers = new ArrayList<>();
        while (answers.size() < 3) {
            answers.add(producer.read());
        }
        return answers;
    }
}
