package io.sluice.protocol.remoting.admin;

import static io.sluice.testing.Bounds.assertMost;
import static io.sluice.testing.Bounds.text;

import io.netty.buffer.Unpooled;
import io.sluice.wire.frame.Fields;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Vertx;
import io.vertx.junit5.VertxExtension;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(VertxExtension.class)
class BodiesTest {
    record Padding(String a) {}

    @Test
    void anAnswerTakesUpToFifteenMib(Vertx vertx) {
        Frame request =
                new Frame(Frame.Encoding.JSON, Frame.Kind.REQUEST, 1, 1, 1, null, new Fields(), Unpooled.EMPTY_BUFFER);

        assertMost(
                15 << 20,
                "15 MiB",
                bytes -> Bodies.answer(request, vertx.getOrCreateContext(), () -> new Padding(text(bytes - 8)))
                        .await());
    }
}
