package io.sluice.broker.webhook;

import io.sluice.broker.delivery.ConsumerServices;
import io.sluice.broker.fetch.Turns;
import io.sluice.broker.topic.OpenTopic;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupSettings;
import io.sluice.catalog.Subscription;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.config.UrlAllowList;
import io.sluice.model.StartAt;
import io.sluice.security.Guard;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a {@link WebhookMember} running for each subscription of a group in proxy mode whose topic is on this broker.
 */
public final class WebhookVerticle extends VerticleBase {
    private static final Logger LOG = LoggerFactory.getLogger(WebhookVerticle.class);
    private static final long CHECK_EVERY_MS = 250;

    private record Key(long groupId, long topicId) {}

    private final CatalogStore catalog;
    private final Function<Context, ConsumerServices> consumers;
    private final WebhookFailures failures;
    private final Guard guard;
    private final Supplier<UrlAllowList> allowed;

    /** Perhaps also some that have left that mode since. */
    private final Set<Long> groupIds = ConcurrentHashMap.newKeySet();

    private final Map<Key, Future<WebhookMember>> webhooks = new HashMap<>();
    private long timer;

    /** It may block. */
    public WebhookVerticle(
            CatalogStore catalog,
            Function<Context, ConsumerServices> consumers,
            WebhookFailures failures,
            Guard guard,
            Supplier<UrlAllowList> allowed) {
        this.catalog = catalog;
        this.consumers = consumers;
        this.failures = failures;
        this.guard = guard;
        this.allowed = allowed;
        catalog.follow(now -> {
            now.groups().forEach(this::note);
            return (after, change) -> {
                change.groups().forEach(this::note);
                change.deletedGroups().forEach(groupIds::remove);
            };
        });
    }

    @Override
    public Future<?> start() {
        WebhookServices tools = new WebhookServices(
                guard,
                consumers.apply(context),
                new WebhookClient(vertx, allowed),
                new Turns(() -> WebhookClient.MAX_IN_FLIGHT),
                failures);
        timer = vertx.setPeriodic(CHECK_EVERY_MS, tick -> reconcile(tools));
        return Future.succeededFuture();
    }

    @Override
    public Future<?> stop() {
        vertx.cancelTimer(timer);
        return Future.join(webhooks.values().stream()
                .map(webhook ->
                        webhook.compose(member -> member.leave("stopped")).otherwiseEmpty())
                .toList());
    }

    private void note(Group group) {
        if (group.mode() == GroupSettings.Mode.PROXY) {
            groupIds.add(group.id());
        } else {
            groupIds.remove(group.id());
        }
    }

    private void reconcile(WebhookServices tools) {
        webhooks.values()
                .removeIf(webhook -> webhook.failed()
                        || (webhook.succeeded() && webhook.result().isOver()));
        Catalog now = catalog.current();
        Set<Key> unwanted = new HashSet<>(webhooks.keySet());
        for (long groupId : groupIds) {
            Group group = now.findGroup(groupId);
            for (Subscription subscription : now.subscriptions().of(groupId)) {
                Key key = new Key(groupId, subscription.topicId());
                OpenTopic topic = tools.consumer().topics().find(key.topicId());
                if (group != null && topic != null && !unwanted.remove(key)) {
                    webhooks.put(key, join(group, subscription, topic, tools));
                }
            }
        }
        unwanted.forEach(
                key -> Objects.requireNonNull(webhooks.remove(key)).onSuccess(member -> member.leave("stopped")));
    }

    private Future<WebhookMember> join(Group group, Subscription subscription, OpenTopic topic, WebhookServices tools) {

        StartAt start = new StartAt(Objects.requireNonNullElse(subscription.startMs(), subscription.createdAtMs()));
        return Future.succeededFuture()
                .compose(begun -> tools.consumer().starts().start(group, topic, subscription, start))
                .map(started -> {
                    WebhookMember webhook = new WebhookMember(group, topic, tools);
                    tools.consumer().members().join(group, webhook);
                    return webhook;
                })
                .onFailure(failure ->
                        LOG.debug("The webhook of {} could not start, and will try again", group.name(), failure));
    }
}
