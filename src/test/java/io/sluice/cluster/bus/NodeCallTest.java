package io.sluice.cluster.bus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.sluice.cluster.NodeProtocol;
import io.sluice.model.ErrorCode;
import io.sluice.model.SendFailure;
import io.sluice.model.SluiceException;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.eventbus.DeliveryOptions;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A node of this release and one of a later release, which has added a field to a request and to a response. */
class NodeCallTest {
    private static final BusAddress ADDRESS = new BusAddress("test", "broker-a", "broker broker-a");

    record Older(String name) {}

    record Newer(String name, @Nullable String added) {}

    private final Vertx vertx = Vertx.vertx();
    private final Context context = vertx.getOrCreateContext();
    private final List<String> handled = new CopyOnWriteArrayList<>();

    @BeforeEach
    void serve() {
        NodeCall<List<String>, Older, Newer> echo =
                new NodeCall<>("echo", Older.class, Newer.class, request -> 30_000, (seen, request) -> {
                    if (request.name().isEmpty()) {
                        throw SendFailure.notStored(ErrorCode.INVALID_MESSAGE, "It is empty.");
                    }
                    seen.add(request.name());
                    return Future.succeededFuture(new Newer(request.name(), "more"));
                });
        vertx.deployVerticle(new CallVerticle<>(ADDRESS.address(), List.of(echo), (target, own) -> handled))
                .await();
    }

    @AfterEach
    void close() {
        vertx.close().await();
    }

    @Test
    void anUnusedNewFieldIsNotSentAndOneInAResponseIsIgnored() {
        assertThat(send("echo", new Newer("a", null))).isEqualTo(new Older("a"));
    }

    @Test
    void aRequestWithAnUnknownFieldIsRefused() {
        assertUnsupported(() -> send("echo", new Newer("a", "b")), "field 'added'");
    }

    @Test
    void anUnknownIdIsRefused() {
        assertUnsupported(() -> send("shout", new Newer("a", null)), "call 'shout'");
    }

    @Test
    void aNewerVersionIsRefused() {
        String newer = Integer.toString(NodeProtocol.VERSION + 1);
        DeliveryOptions options =
                new DeliveryOptions().addHeader("call", "echo").addHeader("version", newer);

        assertThatThrownBy(() -> vertx.eventBus()
                        .request("test", Buffer.buffer("{\"name\":\"a\"}"), options)
                        .await())
                .hasMessageContainingAll("UNSUPPORTED", "protocol version " + newer);
        assertThat(handled).isEmpty();
    }

    @Test
    void aFailedSendKeepsItsOutcome() {
        assertThatThrownBy(() -> send("echo", new Newer("", null)))
                .isInstanceOf(SendFailure.class)
                .hasMessage("Not stored: It is empty.");
    }

    /** The second call is encoded before its caller looks, while the result of the first still waits for the loop. */
    @Test
    void orderedCallsAreHandledInTheirOrder() {
        BusAddress address = new BusAddress("ordered", "broker-a", "broker broker-a");
        NodeCall<List<String>, Older, Older> note = new NodeCall<>(
                "note",
                Older.class,
                Older.class,
                any -> 30_000,
                (seen, request) -> {
                    seen.add(request.name());
                    return Future.succeededFuture(request);
                },
                true);
        vertx.deployVerticle(new CallVerticle<>(address.address(), List.of(note), (target, own) -> handled))
                .await();
        Context hasty = (Context) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Context.class}, (proxy, method, arguments) -> {
                    if (!method.getName().equals("executeBlocking")) {
                        return method.invoke(context, arguments);
                    }
                    Future<?> job = Future.succeededFuture(((Callable<?>) arguments[0]).call());
                    Promise<Object> late = Promise.promise();
                    context.runOnContext(turn -> late.complete(job.result()));
                    return job.result().toString().contains("slow") ? late.future() : job;
                });

        context.runOnContext(
                turn -> List.of("slow", "quick").forEach(name -> note.send(address, new Older(name), hasty)));

        await().untilAsserted(() -> assertThat(handled).containsExactly("slow", "quick"));
    }

    private Older send(String id, Newer request) {
        return new NodeCall<Void, Newer, Older>(
                        id, Newer.class, Older.class, any -> 30_000, (none, any) -> Future.failedFuture("remote only"))
                .send(ADDRESS, request, context)
                .await();
    }

    private void assertUnsupported(Runnable call, String unknown) {
        assertThatThrownBy(call::run)
                .isInstanceOfSatisfying(
                        SluiceException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.UNSUPPORTED))
                .hasMessageContainingAll("The broker broker-a", "does not know the " + unknown, "Upgrade all nodes");
        assertThat(handled).isEmpty();
    }
}
