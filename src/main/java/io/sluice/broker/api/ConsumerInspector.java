package io.sluice.broker.api;

import io.vertx.core.Context;
import io.vertx.core.Future;

/** What an operator can ask of the consumers of one client. Call it on its event loop. */
public interface ConsumerInspector {
    Context context();

    Future<ConsumerReport> report(String group, boolean withThreads);

    /** Runs the consumer's handler on the message. No offset moves. It throws if the client may not read the topic. */
    Future<DirectDelivery> deliver(String group, String topic, QueuedMessage message);
}
