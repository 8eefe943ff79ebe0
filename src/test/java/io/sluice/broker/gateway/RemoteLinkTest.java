package io.sluice.broker.gateway;

import static org.awaitility.Awaitility.await;

import io.sluice.broker.api.CallerContext;
import io.sluice.broker.api.Gateway;
import io.sluice.cluster.MasterNode;
import io.sluice.cluster.NodeProtocol;
import io.sluice.cluster.bus.BusAddress;
import io.sluice.model.Address;
import io.sluice.security.SecurityContext;
import io.sluice.wire.Language;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.eventbus.Message;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RemoteLinkTest {
    private record Idle(Context context) implements CallerContext {
        @Override
        public InetSocketAddress address() {
            return new InetSocketAddress(InetAddress.getLoopbackAddress(), 1);
        }

        @Override
        public SecurityContext principal() {
            throw new UnsupportedOperationException();
        }

        @Override
        public @Nullable String user() {
            return null;
        }

        @Override
        public void hold() {}

        @Override
        public void resume() {}

        @Override
        public boolean isWritable() {
            return true;
        }

        @Override
        public boolean isOpen() {
            return true;
        }

        @Override
        public Future<Void> closed() {
            throw new UnsupportedOperationException();
        }
    }

    private final Vertx vertx = Vertx.vertx();

    @AfterEach
    void close() {
        vertx.close().await();
    }

    /** Each poll ends the one before it, so two that both went on would never rest. */
    @Test
    void onlyOnePollGoesOnWhenADescriptionChangesAndChangesBack() {
        MasterNode broker = new MasterNode("broker-a", "node-a", new Address("127.0.0.1", 1), 1);
        List<Message<Buffer>> polls = new CopyOnWriteArrayList<>();
        vertx.eventBus()
                .<Buffer>consumer(
                        BusAddress.of(BusAddress.Service.LINKS, broker).address(), polls::add);
        Context context = vertx.getOrCreateContext();
        RemoteLink link = new RemoteLink(broker, new Idle(context), "one", check -> {});
        context.runOnContext(turn -> List.of("a", "b", "a")
                .forEach(topic ->
                        link.describe(new Gateway.Description("one", Language.JAVA, "", List.of(topic), Map.of()))));
        await().until(() -> polls.size() == 3);

        Buffer nothing = Buffer.buffer(NodeProtocol.write(new LinkCall.Checks(List.of())));
        polls.forEach(poll -> poll.reply(nothing));

        await().during(Duration.ofMillis(200)).atMost(Duration.ofSeconds(5)).until(() -> polls.size() == 4);
    }
}
