package io.sluice.broker.group;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.client.BlockingReceiver;
import io.sluice.client.ConsumerOptions;
import io.sluice.client.Delivery;
import io.sluice.client.SluiceClient;
import io.sluice.model.Compression;
import io.sluice.testing.RawClient;
import io.sluice.testing.RawConsumer;
import io.sluice.testing.RawMember;
import io.sluice.wire.batch.Compressors;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.Fail;
import io.sluice.wire.frame.Frame;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

/** What one way of consuming can deliver, every way can. What none can becomes a dead letter with its stored bytes. */
class UnreadableMessagesTest extends OnOneNode {
    private static final byte[] GARBAGE = "this is not zlib".getBytes(UTF_8);
    private static final int ZLIB = 0x301;

    @Test
    void aPullGetsTheMessagesAroundABodyThatCannotBeExpanded() throws IOException {
        sendGarbageBetweenTwo();
        RawConsumer consumer = stock("one").join(1, "orders=*");

        RawConsumer.Pulled pulled = consumer.pull("orders", 0, 0);

        assertThat(pulled.bodies()).containsExactly("before", "after");
        assertDeadLetterHasTheGarbage();
        assertThat(consumer.pull("%DLQ%billing", 0, 0).messages().get(0).getBody())
                .isEqualTo(GARBAGE);
    }

    @Test
    void soDoesAReceiveAndAResentOneIsADeadLetterAgain() throws IOException {
        sendGarbageBetweenTwo();

        assertThat(receive().findValuesAsText("body")).containsExactly("before", "after");

        assertDeadLetterHasTheGarbage();
        http().post(GROUP + "/dead-letters/resend", "{'all': true}").expect(200);
        assertThat(receive().get("items")).isEmpty();
        assertDeadLetterHasTheGarbage();
    }

    @Test
    void aStreamingMembersFirstFailureMakesItADeadLetter() throws IOException {
        sendGarbageBetweenTwo();
        RawMember member = joinAlone("one");

        member.client.call(Call.FAIL, new Fail(1, 0, member.held.get(0).token(), 1, 1, 60_000, "no"));

        assertDeadLetterHasTheGarbage();
    }

    @Test
    void aBodyThatExpandsToMoreThanAFrameIsDeliveredByLeaseToo() throws IOException {
        byte[] large = new byte[20 << 20];
        byte[] stored = Compressors.compress(Compression.ZLIB, large);
        sendCompressed(stored);

        JsonNode overHttp = receive().at("/items/0/message/compressedBody");

        assertThat(overHttp.get("compression").asText()).isEqualTo("zlib");
        assertThat(overHttp.get("base64").binaryValue()).isEqualTo(stored);
        try (SluiceClient client = SluiceClient.create(node.namesrvAddress())) {
            BlockingReceiver shared = client.consumer(
                            "resize", ConsumerOptions.defaults().shared(Duration.ofSeconds(30)))
                    .subscribe("orders")
                    .openReceiver();
            Delivery delivery = shared.receive(Duration.ofSeconds(30)).orElseThrow();
            assertThat(Arrays.equals(delivery.body(), large)).isTrue();
            delivery.ack().await().indefinitely();
        }
    }

    private JsonNode receive() {
        return http().post(SUBSCRIPTION + "/receive", "{'limit': 10}")
                .expect(200)
                .json();
    }

    private void sendGarbageBetweenTwo() throws IOException {
        send(0, "before");
        sendCompressed(GARBAGE);
        send(0, "after");
    }

    private void sendCompressed(byte[] body) throws IOException {
        try (RawClient producer = new RawClient(node.brokerPort())) {
            Frame send = producer.request(310, body, "b=orders", "e=0", "f=" + ZLIB, "g=1");
            assertThat(producer.call(send).code()).isZero();
        }
    }

    private void assertDeadLetterHasTheGarbage() {
        JsonNode letters =
                http().get(GROUP + "/dead-letters").expect(200).json().get("items");
        assertThat(letters).hasSize(1);
        assertThat(letters.at("/0/message/body").asText()).isEqualTo(new String(GARBAGE, UTF_8));
        assertThat(letters.at("/0/lastError").asText()).contains("stored bytes", "cannot be read");
    }
}
