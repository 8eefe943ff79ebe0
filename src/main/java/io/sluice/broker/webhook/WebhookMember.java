package io.sluice.broker.webhook;

import io.sluice.broker.group.Member;
import io.sluice.broker.group.OwnedQueues;
import io.sluice.broker.group.SubscriptionConfig;
import io.sluice.model.Filter;
import io.sluice.model.SluiceException;
import io.sluice.wire.Consumption;
import io.vertx.core.Future;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The broker's own member of a group in proxy mode, for one topic. */
final class WebhookMember implements Member.Assigned {
    private final long topicId;
    private final WebhookEndpoint endpoint;
    private final WebhookServices tools;
    private final OwnedQueues holdings;
    private final Map<Integer, WebhookQueue> feeds = new HashMap<>();
    private boolean over;

    WebhookMember(
            long topicId,
            WebhookEndpoint endpoint,
            WebhookServices tools,
            Function<Member.Assigned, OwnedQueues> holdings) {
        this.topicId = topicId;
        this.endpoint = endpoint;
        this.tools = tools;
        this.holdings = holdings.apply(this);
    }

    @Override
    public String id() {
        return "proxy@" + endpoint.label.broker();
    }

    @Override
    public String name() {
        return id();
    }

    @Override
    public @Nullable InetSocketAddress address() {
        return null;
    }

    @Override
    public long topicId() {
        return topicId;
    }

    @Override
    public Filter filter() {
        return Filter.ALL;
    }

    @Override
    public void onSteer(SubscriptionConfig terms) {
        onOwnLoop(() -> {
            endpoint.steer(terms);
            feeds.values().forEach(WebhookQueue::steer);
        });
    }

    @Override
    public void onGrant(int queue, long token) {
        onOwnLoop(() -> {
            WebhookQueue feed =
                    new WebhookQueue(holdings.take(queue, token, endpoint.terms()), holdings, endpoint, tools);
            feeds.put(queue, feed);
            feed.run();
        });
    }

    @Override
    public void onRevoke(int queue, long token) {
        onOwnLoop(() -> {
            WebhookQueue feed = holdings.find(queue, token) == null ? null : feeds.remove(queue);
            if (feed != null) {
                feed.close();
                tools.context().owner().setTimer(Consumption.MAX_REVOKE_MS, late -> holdings.release(queue, token));
            }
        });
    }

    @Override
    public void onEnded(SluiceException reason) {
        onOwnLoop(this::leave);
    }

    boolean isOver() {
        return over;
    }

    /** What is in flight will be delivered again. */
    Future<?> leave() {
        over = true;
        endpoint.close();
        feeds.values().forEach(WebhookQueue::close);
        feeds.clear();
        return holdings.leave("stopped");
    }

    private void onOwnLoop(Runnable step) {
        tools.context().runOnContext(ignored -> {
            if (!over) {
                step.run();
            }
        });
    }
}
