package io.sluice.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.client.BlockingReceiver;
import io.sluice.client.ConsumerOptions;
import io.sluice.client.Delivery;
import io.sluice.client.SluiceClient;
import io.sluice.model.Message;
import io.sluice.model.StartAt;
import io.sluice.testing.Http;
import io.sluice.testing.TestCluster;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Sends numbered messages and reads them back, with the Sluice client. */
final class TestMessages {
    private TestMessages() {}

    /** Returns the bodies, which are {@code prefix} and a number. */
    static List<String> send(SluiceClient client, String topic, String prefix, int count) {
        List<String> bodies =
                IntStream.range(0, count).mapToObj(number -> prefix + number).toList();
        bodies.forEach(body -> client.producer().sendAndAwait(Message.to(topic).body(body)));
        return bodies;
    }

    static BlockingReceiver open(SluiceClient client, String group, String topic) {
        return client.consumer(group, ConsumerOptions.defaults().startAt(StartAt.EARLIEST))
                .subscribe(topic)
                .openReceiver();
    }

    /** Receives until it has all of these, and fails at any other. A message may come twice. */
    static void expect(BlockingReceiver receiver, Collection<String> bodies) {
        Set<String> missing = new HashSet<>(bodies);
        while (!missing.isEmpty()) {
            Delivery delivery =
                    receiver.receive(TestCluster.PATIENCE).orElseThrow(() -> new AssertionError("Missing: " + missing));
            assertThat(bodies).contains(delivery.bodyText());
            missing.remove(delivery.bodyText());
            delivery.ack().await().indefinitely();
        }
    }

    static void expect(SluiceClient client, String group, String topic, Collection<String> bodies) {
        try (BlockingReceiver receiver = open(client, group, topic)) {
            expect(receiver, bodies);
        }
    }

    /** Of every queue on every broker. */
    static long stored(Http http, String topic) {
        JsonNode view = http.get("topics/" + topic).expect(200).json();
        assertThat(view.findValues("error")).isEmpty();
        return view.findValues("maxOffset").stream().mapToLong(JsonNode::asLong).sum();
    }

    /** A change that meets the loss of the leader fails, and says that it may have been made. */
    static void createOnceThereIsALeader(Http http, String topic) {
        await().atMost(TestCluster.PATIENCE)
                .until(() -> http.post("topics", "{'name':'%s','queues':1}".formatted(topic))
                                .status()
                        != 503);
        http.get("topics/" + topic).expect(200);
    }
}
