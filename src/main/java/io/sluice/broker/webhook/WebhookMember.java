package io.sluice.broker.webhook;

import io.sluice.broker.delivery.AssignedMember;
import io.sluice.broker.group.OwnedQueues;
import io.sluice.broker.topic.OpenTopic;
import io.sluice.catalog.Group;
import io.sluice.model.Filter;
import io.sluice.model.SluiceException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The broker's own member of a group in proxy mode, for one topic. */
final class WebhookMember extends AssignedMember {
    private final WebhookEndpoint endpoint;
    private final WebhookServices tools;
    private final Map<Integer, WebhookQueue> queues = new HashMap<>();

    WebhookMember(Group group, OpenTopic topic, WebhookServices tools) {
        super(identityOn(topic), group, tools.consumer());
        WebhookBatch.Label label = new WebhookBatch.Label(
                group.name(), topic.name(), topic.broker().name());
        this.endpoint = new WebhookEndpoint(label, this, tools);
        this.tools = tools;
    }

    @Override
    protected void configure() {
        endpoint.configure();
        queues.values().forEach(WebhookQueue::configure);
    }

    @Override
    protected void open(OwnedQueues.Held held) {
        WebhookQueue queue = new WebhookQueue(held, this, endpoint, tools);
        queues.put(held.number(), queue);
        queue.run();
    }

    @Override
    protected void revoke(OwnedQueues.Held held) {
        Objects.requireNonNull(queues.remove(held.number())).close();
    }

    @Override
    protected void close(@Nullable SluiceException reason) {
        endpoint.close();
        queues.values().forEach(WebhookQueue::close);
    }

    private static Identity identityOn(OpenTopic topic) {
        String id = "proxy@" + topic.broker().name();
        return new Identity(id, id, null, topic.id(), Filter.ALL);
    }
}
