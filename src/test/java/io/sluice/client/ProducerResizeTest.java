package io.sluice.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.model.BrokerRoute;
import io.sluice.model.ErrorCode;
import io.sluice.model.Message;
import io.sluice.model.Permission;
import io.sluice.model.Queues;
import io.sluice.model.Receipt;
import io.sluice.model.SendFailure;
import io.sluice.model.TopicRoute;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.Produce;
import io.sluice.wire.call.Produced;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A producer under load while its topic's queues change. The brokers always act before the name server hears. */
class ProducerResizeTest extends ScriptedTest {
    private static final int KEYS = 16;
    private static final int MESSAGES_A_ROUND = 200;

    private final ScriptedServer b = new ScriptedServer(vertx);
    private final List<String> stored = Collections.synchronizedList(new ArrayList<>());
    private final List<CompletableFuture<Receipt>> sends = new ArrayList<>();
    private final Set<String> queuesUsed = ConcurrentHashMap.newKeySet();
    private volatile Map<String, Integer> writable = Map.of("a", 2, "b", 2);

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3})
    void noSendFailsAndEachKeyIsStoredInOrder(long seed) {
        Random random = new Random(seed);
        serve(server, "a");
        serve(b, "b");
        publish(1);
        SluiceProducer producer = client().producer();

        for (int version = 2; version < 20; version++) {
            sendRound(producer);
            writable = Map.of("a", 1 + random.nextInt(4), "b", random.nextInt(4));
            sendRound(producer);
            publish(version);
            sendRound(producer).join();
        }
        writable = Map.of("a", 4, "b", 4);
        publish(20);
        until(() -> sendRound(producer).join() != null && queuesUsed.size() == 8);

        sends.forEach(CompletableFuture::join);
        List<Integer> numbers = stored.stream().map(Integer::valueOf).toList();
        assertThat(numbers.stream().sorted().toList())
                .isEqualTo(IntStream.range(0, sends.size()).boxed().toList());
        for (int i = 1; i < KEYS; i++) {
            int key = i;
            assertThat(numbers.stream().filter(number -> number % KEYS == key).toList())
                    .isSorted();
        }
    }

    /** One message in {@link #KEYS} has no key. Returns the last send. */
    private CompletableFuture<Receipt> sendRound(SluiceProducer producer) {
        for (int i = 0; i < MESSAGES_A_ROUND; i++) {
            int key = sends.size() % KEYS;
            Message message = order(Integer.toString(sends.size()));
            sends.add(start(producer, key == 0 ? message : message.key("k" + key)));
        }
        return sends.get(sends.size() - 1);
    }

    private void publish(int version) {
        server.publish(new TopicRoute(ORDERS, ORDERS_ID, version, List.of(routeOn(server, "a"), routeOn(b, "b"))));
        server.announce(ORDERS);
    }

    private BrokerRoute routeOn(ScriptedServer broker, String name) {
        int count = writable.get(name);
        Queues queues = count == 0 ? new Queues(4, 4, Permission.READ) : new Queues(4, count, Permission.READ_WRITE);
        return new BrokerRoute("cluster", name, broker.address(), queues);
    }

    private void serve(ScriptedServer broker, String name) {
        ModelBroker model = new ModelBroker(1024);
        broker.on(Call.PRODUCE, request -> {
            List<Produce.Item> items = request.read(Produce::read).items();
            request.answer(new Produced(
                    items.stream().map(item -> store(model, name, item)).toList()));
        });
    }

    private Produced.Result store(ModelBroker model, String name, Produce.Item item) {
        int count = writable.get(name);
        if (item.queue() >= count) {
            ErrorCode code = count == 0 ? ErrorCode.NOT_WRITABLE : ErrorCode.NO_SUCH_QUEUE;
            return Produced.Result.failed(SendFailure.notStored(code, "Refused."));
        }
        Produced.Result result = model.store(item);
        if (result.failure() == null) {
            stored.addAll(texts(item.batch()));
            queuesUsed.add(name + item.queue());
        }
        return result;
    }
}
