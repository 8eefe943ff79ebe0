package io.sluice.client;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.sluice.model.Address;
import io.sluice.model.BrokerRoute;
import io.sluice.model.ErrorCode;
import io.sluice.model.Queues;
import io.sluice.model.SluiceException;
import io.sluice.model.TopicRoute;
import io.sluice.wire.Body;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.FindRoute;
import io.sluice.wire.call.RecordBody;
import io.sluice.wire.call.RouteAnswer;
import io.sluice.wire.call.RouteChanged;
import io.sluice.wire.frame.Connection;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.net.NetServer;
import io.vertx.core.net.NetSocket;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import java.util.function.Function;

/** A name server and broker on a real socket. It answers lookups and pings, and leaves the rest to the test. */
final class ScriptedServer implements AutoCloseable {
    private final Vertx vertx;
    private final int port;
    private final Map<String, TopicRoute> routes = new ConcurrentHashMap<>();
    private final Map<Call, Consumer<Request>> handlers = new ConcurrentHashMap<>();
    private final Map<Call, BlockingQueue<Request>> unhandled = new ConcurrentHashMap<>();

    private final Map<String, Queue<Request>> watches = new HashMap<>();
    private final Map<Connection, Context> connections = new HashMap<>();
    private NetServer server;
    private boolean frozen;

    /** A request, and the connection that it came on. Any thread may use it. */
    record Request(Context context, Connection connection, Frame frame, byte[] body) {
        <T extends RecordBody> T read(Class<T> type) {
            return read(RecordBody.reader(type));
        }

        <T> T read(Function<ByteBuf, T> reader) {
            return reader.apply(Unpooled.wrappedBuffer(body));
        }

        void answer(Body answer) {
            context.runOnContext(v -> connection.send(Call.success(frame, answer, connection.allocator())));
        }

        void refuse(ErrorCode code, String reason) {
            context.runOnContext(v -> connection.send(Call.failure(frame, new SluiceException(code, reason))));
        }

        void push(Call call, Body push) {
            context.runOnContext(v -> connection.send(call.oneWay(push, connection.allocator())));
        }

        void disconnect() {
            context.runOnContext(v -> connection.closeWhenWritten());
        }
    }

    ScriptedServer(Vertx vertx) {
        on(Call.PING, request -> request.answer(Body.EMPTY));
        on(Call.FIND_ROUTE, this::answerLookup);
        this.vertx = vertx;
        server = listen(0);
        port = server.actualPort();
    }

    /** After {@link #close}, at the same address. Its watches went with their connections. */
    void startAgain() {
        server = listen(port);
    }

    Address address() {
        return new Address("127.0.0.1", port);
    }

    BrokerRoute asBroker(String name, int queues) {
        return new BrokerRoute("cluster", name, address(), Queues.of(queues));
    }

    TopicRoute publish(String topic, long id, BrokerRoute... brokers) {
        return publish(new TopicRoute(topic, id, 1, List.of(brokers)));
    }

    TopicRoute publish(TopicRoute route) {
        routes.put(route.topic(), route);
        return route;
    }

    /** Tells those who have asked for the route since it was last announced, as a name server does. */
    synchronized void announce(String topic) {
        Queue<Request> askers = watches.remove(topic);
        if (askers != null) {
            askers.forEach(asker -> asker.push(Call.ROUTE_CHANGED, new RouteChanged(topic)));
        }
    }

    /** As SIGSTOP does: connections are accepted and stay open, and nothing is read. */
    void freeze() {
        setFrozen(true);
    }

    void thaw() {
        setFrozen(false);
    }

    void withdraw(String topic) {
        routes.remove(topic);
    }

    void on(Call call, Consumer<Request> handler) {
        handlers.put(call, handler);
    }

    /** Leaves this call to {@link #next} from now on. */
    void withhold(Call call) {
        handlers.remove(call);
    }

    Request next(Call call) throws InterruptedException {
        Request request = waiting(call).poll(20, SECONDS);
        assertThat(request).as("a %s request", call).isNotNull();
        return request;
    }

    BlockingQueue<Request> waiting(Call call) {
        return unhandled.computeIfAbsent(call, key -> new LinkedBlockingQueue<>());
    }

    synchronized void answerLookup(Request request) {
        String topic = request.read(FindRoute.class).topic();
        watches.computeIfAbsent(topic, key -> new ArrayDeque<>()).add(request);
        TopicRoute route = routes.get(topic);
        if (route == null) {
            request.refuse(ErrorCode.NO_SUCH_TOPIC, "There is no such topic.");
        } else {
            request.answer(new RouteAnswer(route));
        }
    }

    @Override
    public void close() {
        server.close().await();
    }

    private NetServer listen(int wanted) {
        return vertx.createNetServer()
                .connectHandler(this::accept)
                .listen(wanted, "127.0.0.1")
                .await();
    }

    private void setFrozen(boolean now) {
        Map<Connection, Context> affected;
        synchronized (this) {
            frozen = now;
            affected = Map.copyOf(connections);
        }
        affected.forEach((connection, context) -> CompletableFuture.runAsync(
                        now ? connection::hold : connection::resume, step -> context.runOnContext(v -> step.run()))
                .join());
    }

    private synchronized void accept(NetSocket socket) {
        Context context = Vertx.currentContext();
        Connection opened = Connection.open(socket, connection -> frame -> {
            Call call = Call.of(frame);
            Request request = new Request(context, connection, frame, ByteBufUtil.getBytes(frame.body()));
            handlers.getOrDefault(call, waiting(call)::add).accept(request);
        });
        connections.put(opened, context);
        if (frozen) {
            opened.hold();
        }
    }
}
