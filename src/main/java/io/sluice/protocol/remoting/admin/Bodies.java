package io.sluice.protocol.remoting.admin;

import io.sluice.model.ErrorCode;
import io.sluice.model.Text;
import io.sluice.protocol.remoting.codec.Responses;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.List;
import java.util.function.Supplier;

/** Answers that can be long, and so are put together on a worker. */
final class Bodies {
    /** Clients drop the connection on a frame of 16 MiB. */
    private static final int MAX_BYTES = 15 << 20;

    private Bodies() {}

    static Future<Frame> answer(Frame head, Context context, Supplier<Record> body) {
        return bounded(context, () -> Responses.json(head, body.get()));
    }

    static Future<Frame> list(Frame head, Context context, Supplier<List<? extends Record>> body) {
        return bounded(context, () -> Responses.json(head, body.get()));
    }

    private static Future<Frame> bounded(Context context, Supplier<Frame> answer) {
        return context.executeBlocking(
                () -> {
                    Frame response = answer.get();
                    if (response.body().readableBytes() > MAX_BYTES) {
                        throw ErrorCode.LIMIT_REACHED.exception(
                                "The answer is over %s. Sluice's own CLI and HTTP API give it in pages."
                                        .formatted(Text.bytes(MAX_BYTES)));
                    }
                    return response;
                },
                false);
    }
}
