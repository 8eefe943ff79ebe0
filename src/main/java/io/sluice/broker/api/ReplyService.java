package io.sluice.broker.api;

import io.sluice.wire.batch.Batch;
import io.vertx.core.Future;
import java.util.function.Consumer;

/** Passes replies to the clients that sent requests. They are not stored. */
public interface ReplyService {
    /** The client is given the replies for the names that are added to the result, on its event loop. */
    NameRegistration register(Consumer<PassedReply> receiver);

    /** A name that anyone could guess becomes its user's own, so that nobody else can take the replies to it. */
    String qualify(String clientId);

    /**
     * Completes when the requester's broker has the reply. The sender's later requests wait for that, which bounds
     * the replies in memory. The batch is copied before this returns.
     */
    Future<?> pass(Batch batch);
}
