import io.sluice.client.Delivery;
import io.sluice.client.SluiceClient;
import io.sluice.model.Message;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.time.Duration;

/** Sends a stream of orders with Sluice's client, and bills each one as it arrives. */
public final class Reactive {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    public static void main(String[] args) {
        try (SluiceClient client = SluiceClient.create(args.length > 0 ? args[0] : "127.0.0.1:9876")) {
            Multi<Message> orders = Multi.createFrom()
                    .items("o-17", "o-18", "o-19")
                    .map(order -> Message.to("orders").key(order).tag("paid").body("48.00 EUR"));
            // The first send creates the topic.
            int sent = client.producer()
                    .sendAll(orders)
                    .collect()
                    .asList()
                    .await()
                    .atMost(PATIENCE)
                    .size();

            // A service would subscribe to this stream and leave it running.
            Multi<Delivery> billed = client.consumer("billing")
                    .subscribe("orders", "paid || refunded")
                    .deliveries()
                    .call(delivery -> bill(delivery).chain(delivery::ack));
            billed.select().first(sent).collect().last().await().atMost(PATIENCE);
        }
    }

    private static Uni<Void> bill(Delivery delivery) {
        return Uni.createFrom().voidItem().invoke(() -> System.out.println("Billed " + delivery.key()));
    }
}
