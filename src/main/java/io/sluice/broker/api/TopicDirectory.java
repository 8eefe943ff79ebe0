package io.sluice.broker.api;

import io.sluice.catalog.command.Command;
import io.sluice.catalog.command.CreateOnFirstSend;
import io.sluice.model.TopicRoute;
import io.vertx.core.Future;
import org.jspecify.annotations.Nullable;

/** Finds, creates and changes topics. */
public interface TopicDirectory {
    @Nullable
    LocalTopic find(String name);

    /** Throws {@code NO_SUCH_TOPIC} if it is not on this broker. */
    LocalTopic get(String name);

    /**
     * The whole name of a topic that a consumer of the group has named. One with a namespace may give the topic
     * without it, and always gives the group with it.
     */
    String inNamespaceOf(String group, String topic);

    /** Whether the topic exists, on other brokers only. */
    boolean isElsewhere(String name);

    /** As a name server would give it. */
    TopicRoute route(String name);

    /** Runs a command that creates or changes a topic, and completes once this broker has followed it. */
    Future<?> apply(Command command);

    /** The same for a first send whose order does not matter: the client's later requests need not wait for it. */
    Future<?> createUnordered(CreateOnFirstSend command);
}
