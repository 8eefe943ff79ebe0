package io.sluice.protocol.remoting;

import static io.sluice.protocol.remoting.RemotingClients.soon;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.client.ClientOptions;
import io.sluice.client.SluiceClient;
import io.sluice.client.Transaction;
import io.sluice.model.Message;
import io.sluice.model.Receipt;
import io.sluice.testing.Http;
import io.sluice.testing.TestNode;
import io.smallrye.mutiny.Uni;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.rocketmq.client.trace.TraceDataEncoder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The reports of both kinds of client, joined with what the broker has. */
class RemotingTraceTest {
    @Test
    void bothKindsOfClientAreInOneTimelineThatRocketMqCanReadToo(@TempDir Path directory) throws Exception {
        try (TestNode node = TestNode.start(directory, "defaultTopicQueueNums=1");
                RemotingClients stock = new RemotingClients(node.namesrvAddress());
                SluiceClient client = SluiceClient.create(ClientOptions.of(node.namesrvAddress())
                        .clientId("till-3")
                        .traces(true))) {
            Http http = Http.to(node);
            String id = client.producer()
                    .sendAndAwait(Message.to("orders").key("o-17 c-4"))
                    .messageId();
            client.producer().sendAndAwait(Message.to("refunds").key("o-17"));
            http.post("groups", "{'name':'billing'}").expect(201);
            http.call("PUT", "groups/billing/subscriptions/orders", "{'start':'earliest','retries':1,'backoffMs':1}")
                    .expect(200);
            client.consumer("billing")
                    .subscribe("orders")
                    .handle(delivery -> Uni.createFrom().failure(new IllegalStateException("no\1stock")));
            RemotingClients.listen(stock.tracedConsumer("audit", "orders"));

            soon().untilAsserted(() -> assertThat(steps(http, "id=" + id)).hasSize(10));

            List<String> steps = steps(http, "id=" + id);
            assertThat(steps)
                    .filteredOn(step -> !step.contains("audit"))
                    .containsExactly(
                            "sent till-3",
                            "topic-created client till-3",
                            "stored broker-a",
                            "delivered billing till-3 1",
                            "failed billing till-3 1",
                            "retried billing till-3 2",
                            "failed billing till-3 2",
                            "dead-lettered billing broker-a 2");
            assertThat(steps).containsSubsequence("delivered audit 127.0.0.1 1", "consumed audit 127.0.0.1 1");
            assertThat(steps(http, "key=o-17&topic=orders")).isEqualTo(steps).isEqualTo(steps(http, "key=c-4"));
            assertThat(steps(http, "key=o-17")).hasSize(13);
            assertThat(http.get("trace?id=" + id).json().findValuesAsText("detail"))
                    .contains("java.lang.IllegalStateException: no stock");
            assertThat(readByRocketMq(http)).contains("Pub", "SubBefore", "SubAfter");
        }
    }

    @Test
    void verdictsAndRecallsAreReportedByTheTimeTheClientHasClosed(@TempDir Path directory) {
        try (TestNode node = TestNode.start(directory)) {
            Http http = Http.to(node);
            http.post("topics", "{'name':'orders'}").expect(201);
            http.post("topics/RMQ_SYS_TRACE_TOPIC/messages", "{'key':'o-17','body':'Pub\\u0001\\u0002nonsense'}")
                    .expect(200);
            Receipt delayed;
            try (SluiceClient client = SluiceClient.create(
                    ClientOptions.of(node.namesrvAddress()).clientId("till").traces(true))) {
                client.producer()
                        .transactions("checkout", check -> Uni.createFrom().nothing())
                        .prepare(Message.to("orders").key("o-17"))
                        .chain(Transaction::rollBack)
                        .await()
                        .indefinitely();
                delayed = client.producer().sendAndAwait(Message.to("orders").delay(Duration.ofHours(1)));
                client.producer().recall(delayed).await().indefinitely();
            }

            assertThat(steps(http, "key=o-17")).containsExactly("sent checkout till", "rolled-back checkout till");
            assertThat(steps(http, "id=" + delayed.messageId())).containsExactly("sent till", "recalled till");
            assertThat(readByRocketMq(http)).contains("EndTransaction");
            http.get("trace").expectProblem(400, "INVALID_REQUEST");

            node.restart("traceTopicEnable=false");
            assertThat(Http.to(node)
                            .post("topics/RMQ_SYS_TRACE_TOPIC/messages", "{'body':''}")
                            .text("/detail"))
                    .contains("traceTopicEnable is false");
        }
    }

    private static List<String> steps(Http http, String query) {
        return http.get("trace?" + query)
                .expect(200)
                .json()
                .get("steps")
                .valueStream()
                .map(step -> Stream.of("kind", "group", "by", "attempt")
                        .filter(step::has)
                        .map(field -> step.get(field).asText())
                        .collect(Collectors.joining(" ")))
                .toList();
    }

    private static List<String> readByRocketMq(Http http) {
        return http
                .get("topics/RMQ_SYS_TRACE_TOPIC/search?encoding=base64")
                .json()
                .findValuesAsText("bodyBase64")
                .stream()
                .map(body -> new String(Base64.getDecoder().decode(body), UTF_8))
                .filter(body -> body.contains("till"))
                .flatMap(body -> TraceDataEncoder.decoderFromTraceDataString(body).stream())
                .map(entry -> entry.getTraceType().name())
                .toList();
    }
}
