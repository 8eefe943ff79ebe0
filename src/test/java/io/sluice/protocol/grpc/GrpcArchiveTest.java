package io.sluice.protocol.grpc;

import static io.sluice.testing.RawGrpc.message;
import static io.sluice.testing.RawGrpc.named;
import static io.sluice.testing.RawGrpc.receiveFrom;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.generated.rocketmq.ChangeInvisibleDurationRequest;
import io.sluice.generated.rocketmq.ChangeInvisibleDurationResponse;
import io.sluice.generated.rocketmq.Code;
import io.sluice.generated.rocketmq.ReceiveMessageRequest;
import io.sluice.testing.ArchivedOrders;
import io.sluice.testing.Http;
import io.sluice.testing.Minio;
import io.sluice.testing.RawGrpc;
import io.sluice.testing.TestCluster;
import io.sluice.testing.TestNode;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A lease can last longer than the log keeps its message. */
class GrpcArchiveTest {
    private static final ReceiveMessageRequest.Builder RECEIVE = receiveFrom("billing", "orders");

    @Test
    void aMessageArchivedDuringItsLeaseWaitsForTheStoreAndKeepsItsPlaceInItsMessageGroup(@TempDir Path directory)
            throws IOException {
        try (Minio minio = Minio.start(directory.resolve("minio"));
                TestNode node =
                        TestNode.start(directory.resolve("data"), ArchivedOrders.settings(minio.settings("shop")));
                RawGrpc grpc = RawGrpc.connect(node, "one")) {
            Http http = Http.to(node);
            new ArchivedOrders(http);
            http.post("groups", "{'name':'billing','fifo':true}").expect(201);
            grpc.receive(RECEIVE);
            send(grpc, "first");
            String handle = grpc.awaitMessages(RECEIVE).only().getReceiptHandle();
            ArchivedOrders.awaitArchived(http);

            minio.kill();
            send(grpc, "second");
            endLease(grpc, handle);
            await().atMost(TestCluster.PATIENCE)
                    .untilAsserted(
                            () -> assertThat(grpc.receive(RECEIVE).status().getMessage())
                                    .contains("cannot be read"));

            minio.startAgain();
            RawGrpc.Received again = await().atMost(TestCluster.PATIENCE)
                    .until(() -> grpc.receive(RECEIVE), got -> !got.messages().isEmpty());
            assertThat(again.bodies()).containsExactly("first");
            assertThat(again.only().getDeliveryAttempt()).isEqualTo(2);
            grpc.acknowledge("billing", "orders", again.only().getReceiptHandle());
            assertThat(grpc.awaitMessages(RECEIVE).bodies()).containsExactly("second");
        }
    }

    private static void send(RawGrpc grpc, String body) {
        grpc.send(message("orders", body, system -> system.setMessageGroup("customer")));
    }

    private static void endLease(RawGrpc grpc, String handle) {
        ChangeInvisibleDurationResponse response = grpc.call(
                "ChangeInvisibleDuration",
                ChangeInvisibleDurationRequest.newBuilder()
                        .setGroup(named("billing"))
                        .setTopic(named("orders"))
                        .setReceiptHandle(handle)
                        .setInvisibleDuration(RawGrpc.duration(Duration.ZERO)),
                ChangeInvisibleDurationResponse.getDefaultInstance());
        assertThat(response.getStatus().getCode()).isEqualTo(Code.OK);
    }
}
