package io.sluice.protocol.grpc;

import io.sluice.broker.api.BrokerLink;
import io.sluice.catalog.access.Right;
import io.sluice.generated.rocketmq.Code;
import io.sluice.generated.rocketmq.ExponentialBackoff;
import io.sluice.generated.rocketmq.FilterExpression;
import io.sluice.generated.rocketmq.FilterType;
import io.sluice.generated.rocketmq.HeartbeatRequest;
import io.sluice.generated.rocketmq.HeartbeatResponse;
import io.sluice.generated.rocketmq.Metric;
import io.sluice.generated.rocketmq.OffsetOption;
import io.sluice.generated.rocketmq.RetryPolicy;
import io.sluice.generated.rocketmq.Settings;
import io.sluice.generated.rocketmq.Subscription;
import io.sluice.generated.rocketmq.SubscriptionEntry;
import io.sluice.generated.rocketmq.SyncLiteSubscriptionRequest;
import io.sluice.generated.rocketmq.SyncLiteSubscriptionResponse;
import io.sluice.generated.rocketmq.TelemetryCommand;
import io.sluice.model.ErrorCode;
import io.sluice.model.Filter;
import io.sluice.model.SqlFilter;
import io.sluice.model.SubscriptionSettings;
import io.sluice.model.TagFilter;
import io.sluice.model.TopicRoute;
import io.sluice.security.RequiredPermission;
import io.sluice.wire.Consumption;
import io.vertx.core.Future;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** The handshake, heartbeats and lite subscriptions: what a client says of itself, and what it is told. */
record GrpcSettings(GrpcRoutes routes, int maxMessageBytes) {
    /** With a push consumer's open receives, this bounds its rate. Its cache bounds what it holds. */
    private static final int RECEIVE_BATCH = 128;

    /** A FIFO consumer may handle a batch's messages one after another. */
    private static final int FIFO_BATCH = 32;

    /** A push consumer's close waits for its open receives. */
    private static final long LONG_POLL_MS = 5000;

    private static final RetryPolicy SEND_RETRIES = RetryPolicy.newBuilder()
            .setMaxAttempts(3)
            .setExponentialBackoff(ExponentialBackoff.newBuilder()
                    .setInitial(Times.duration(10))
                    .setMax(Times.duration(1000))
                    .setMultiplier(2))
            .build();

    /** It refuses as little as it can, since the SDKs hide the reason here and show it for a send or a receive. */
    Optional<TelemetryCommand> onCommand(TelemetryCommand command, GrpcClient client, GrpcCall stream) {
        client.listenOn(stream);
        if (!command.hasSettings()) {
            return Optional.empty();
        }
        Settings.Builder settings =
                command.getSettings().toBuilder().setMetric(Metric.newBuilder().setOn(false));
        if (settings.hasSubscription()) {
            configureConsumer(settings, client);
        } else {
            configureProducer(settings, client);
        }
        return Optional.of(TelemetryCommand.newBuilder()
                .setStatus(Statuses.OK)
                .setSettings(settings)
                .build());
    }

    /** A consumer that is too busy to receive stays a member. */
    HeartbeatResponse heartbeat(HeartbeatRequest request, GrpcClient client) {
        client.subscriptions().noteType(request.getClientType());
        joinAll(client);
        return HeartbeatResponse.newBuilder().setStatus(Statuses.OK).build();
    }

    static SyncLiteSubscriptionResponse syncLiteTopics(SyncLiteSubscriptionRequest request, GrpcClient client) {
        OffsetOption start = request.getOffsetOption();
        if (request.hasOffsetOption() && !(start.hasPolicy() && start.getPolicy() == OffsetOption.Policy.LAST)) {
            throw ErrorCode.UNSUPPORTED.exception(
                    "A lite topic is read from where its group has got to. Leave the offset option out, or use LAST.");
        }
        request.getLiteTopicSetList().forEach(GrpcMessages::checkLiteTopic);
        Set<String> names = new HashSet<>(client.subscriptions().liteTopics());
        switch (request.getAction()) {
            case PARTIAL_ADD -> names.addAll(request.getLiteTopicSetList());
            case PARTIAL_REMOVE -> request.getLiteTopicSetList().forEach(names::remove);
            case COMPLETE_ADD -> names = new HashSet<>(request.getLiteTopicSetList());
            case COMPLETE_REMOVE -> names.clear();
            case UNRECOGNIZED ->
                throw ErrorCode.UNSUPPORTED.exception(
                        "Sluice does not know the action " + request.getActionValue() + ".");
        }
        if (names.size() > ConsumerState.MAX_LITE_TOPICS) {
            throw new Refusal(
                    Code.LITE_SUBSCRIPTION_QUOTA_EXCEEDED,
                    "A consumer reads at most " + ConsumerState.MAX_LITE_TOPICS + " lite topics.");
        }
        client.subscriptions().setLiteTopics(names);
        return SyncLiteSubscriptionResponse.newBuilder().setStatus(Statuses.OK).build();
    }

    static Filter filterOf(FilterExpression filter) {
        return Refusal.as(
                Code.ILLEGAL_FILTER_EXPRESSION,
                () -> filter.getType() == FilterType.SQL
                        ? SqlFilter.parse(filter.getExpression())
                        : TagFilter.parse(filter.getExpression()));
    }

    /** Types are checked here, where the refusal can say what to do. */
    private void configureProducer(Settings.Builder settings, GrpcClient client) {
        settings.setBackoffPolicy(SEND_RETRIES)
                .getPublishingBuilder()
                .setMaxBodySize(maxMessageBytes)
                .setValidateMessageType(false);
        client.produces(settings.getPublishing().getTopicsList().stream()
                .map(GrpcRoutes::topicOf)
                .filter(topic -> client.principal().meets(RequiredPermission.topic(Right.PUBLISH, topic)))
                .toList());
        joinAll(client);
    }

    private void configureConsumer(Settings.Builder settings, GrpcClient client) {
        Subscription.Builder subscription = settings.getSubscriptionBuilder();
        String group = subscription.getGroup().getName();
        Map<String, Filter> filters = new LinkedHashMap<>();
        for (SubscriptionEntry entry : subscription.getSubscriptionsList()) {
            try {
                String topic = GrpcRoutes.topicOf(entry.getTopic());
                if (mayRead(client, GrpcRoutes.groupOf(subscription.getGroup()), topic)) {
                    filters.put(topic, filterOf(entry.getExpression()));
                }
            } catch (Refusal leftToItsReceives) {
                filters.remove(entry.getTopic().getName());
            }
        }
        client.subscriptions().set(settings.getClientType(), group, filters);
        joinAll(client);

        // The client has one policy for all its topics. An ordered one decides, since only that one is acted on there.
        List<RetrySchedule> schedules = Stream.concat(filters.keySet().stream(), Stream.of(""))
                .map(topic -> RetrySchedule.of(routes.catalog(), group, topic))
                .toList();
        Optional<RetrySchedule> ordered = schedules.stream()
                .filter(each ->
                        each.settings().order() != null && each.settings().order() != SubscriptionSettings.Order.NONE)
                .findFirst();
        RetrySchedule schedule = ordered.orElse(schedules.get(0));
        subscription
                .setFifo(ordered.isPresent())
                .setReceiveBatchSize(Math.min(
                        Consumption.MAX_RECEIVED,
                        Objects.requireNonNullElse(
                                schedule.settings().pullBatch(), ordered.isPresent() ? FIFO_BATCH : RECEIVE_BATCH)))
                .setLongPollingTimeout(Times.duration(LONG_POLL_MS))
                .setLiteSubscriptionQuota(ConsumerState.MAX_LITE_TOPICS)
                .setMaxLiteTopicSize(GrpcMessages.MAX_LITE_TOPIC_LENGTH);
        settings.setBackoffPolicy(schedule.toPolicy(client.language()));
    }

    /** Makes the client known to the brokers of its topics. Whatever fails here is reported by its next receive. */
    private void joinAll(GrpcClient client) {
        client.producedTopics()
                .forEach(topic -> onEachBroker(topic, client, (link, topicId) -> Future.succeededFuture()));
        ConsumerState subscriptions = client.subscriptions();
        for (ConsumerState.Entry entry : subscriptions.all()) {
            if (mayRead(client, entry.group(), entry.topic())) {
                onEachBroker(
                        entry.topic(),
                        client,
                        (link, topicId) -> link.receive(subscriptions.request(entry, topicId, 0, 0), () -> true));
            }
        }
    }

    private void onEachBroker(String topic, GrpcClient client, BiFunction<BrokerLink, Long, Future<?>> step) {
        TopicRoute route = routes.find(topic);
        if (route != null) {
            route.brokers().stream()
                    .filter(broker -> broker.master() != null)
                    .forEach(broker -> Future.succeededFuture(broker.broker())
                            .map(client::link)
                            .compose(link -> step.apply(link, route.id()).mapEmpty()));
        }
    }

    private static boolean mayRead(GrpcClient client, String group, String topic) {
        return RequiredPermission.toConsume(group, topic).stream().allMatch(client.principal()::meets);
    }
}
