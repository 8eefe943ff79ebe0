package io.sluice.packaging.app;

import io.sluice.client.BlockingReceiver;
import io.sluice.client.ClientOptions;
import io.sluice.client.Delivery;
import io.sluice.client.ProducerOptions;
import io.sluice.client.SluiceClient;
import io.sluice.model.Compression;
import io.sluice.model.Message;
import io.sluice.model.SluiceException;
import io.sluice.node.SluiceNode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;

/** Embeds a node, uses it with the clients that its arguments name, and prints what it receives. */
public final class Application {
    private static final String BODY = "compressible ".repeat(1000);

    public static void main(String[] args) throws Exception {
        String certificate = System.getProperty("certificate");
        Map<String, String> tls = Map.of(
                "tls.server.mode",
                "permissive",
                "tls.server.certPath",
                certificate,
                "tls.server.keyPath",
                System.getProperty("key"));
        try (SluiceNode node = SluiceNode.startTemporary(tls)) {
            String address = node.namesrvAddress();
            ClientOptions options = ClientOptions.of(address).tlsTrusting(Path.of(certificate));
            for (String client : args) {
                switch (client) {
                    case "sluice" -> useEveryCompression(SluiceClient.create(options));
                    case "vertx" -> OwnVertx.use(options);
                    case "remoting" -> RocketMqClients.sendByRemoting(address);
                    case "grpc" -> RocketMqClients.sendByGrpc(address);
                    default -> throw new IllegalArgumentException(client);
                }
            }
        }
    }

    static void useEveryCompression(SluiceClient client) {
        try (client) {
            client.createTopic("orders", 1).await().indefinitely();
            try (BlockingReceiver orders =
                    client.consumer("test").subscribe("orders").openReceiver()) {
                for (Compression compression : Compression.values()) {
                    client.producer(ProducerOptions.defaults().compression(compression))
                            .sendAndAwait(
                                    Message.to("orders").key(compression.name()).body(BODY));
                    Delivery delivery = orders.receive(Duration.ofSeconds(30)).orElseThrow();
                    System.out.println("Received " + delivery.key() + ": "
                            + delivery.bodyText().equals(BODY));
                    delivery.ack().await().indefinitely();
                }
            } catch (SluiceException e) {
                System.out.println("Failed: " + e.getMessage());
            }
        }
    }
}
