package io.sluice.broker.pull;

import io.sluice.broker.api.Appended;
import io.sluice.broker.api.CallerContext;
import io.sluice.broker.api.RetryService;
import io.sluice.broker.delivery.ConsumerServices;
import io.sluice.broker.retry.Copy;
import io.sluice.broker.retry.Failures;
import io.sluice.broker.retry.RetryDecision;
import io.sluice.broker.send.Sender;
import io.sluice.broker.topic.OpenTopic;
import io.sluice.broker.topic.Topics;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupTopics;
import io.sluice.model.Attributes;
import io.sluice.model.ErrorCode;
import io.sluice.model.SubscriptionSettings;
import io.sluice.store.format.QueueKey;
import io.sluice.wire.Consumption;
import io.sluice.wire.RetryProperties;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.batch.BatchCursor;
import io.vertx.core.Future;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** A self-assigning consumer's failed messages. What operators have set beats what the client asks for. */
public record PullFailures(CallerContext caller, Topics topics, ConsumerServices services, Sender sender)
        implements RetryService {
    private static final String NO_REASON = "A RocketMQ consumer could not handle it.";

    @Override
    public Future<?> fail(String name, long position, Function<Attributes, Failure> failure) {
        Group group = services.groups().get(name);
        return services.failures().sendBack(group.id(), position, caller.principal(), judge(group, failure));
    }

    @Override
    public Future<Appended> fail(String name, Batch batch, Function<Attributes, Failure> failure) {
        sender.admitRetry(GroupTopics.RETRY_PREFIX + name, batch);
        Group group = services.groups().get(name);
        BatchCursor only = batch.cursor();
        if (batch.count() != 1 || !only.next()) {
            throw ErrorCode.INVALID_MESSAGE.exception("A retry topic takes no batches.");
        }
        Copy copy = new Copy(only.attributes(), only.storedBody(), only.bodyCompression(), caller.address());
        return services.failures()
                .receive(group.id(), withTopic(copy, group), judge(group, failure))
                .map(Sender::appended);
    }

    /**
     * An orderly consumer with a namespace names the topic without it. An application that sends to the retry topic
     * itself names none, and its message comes with one of the group's topics.
     */
    private Copy withTopic(Copy copy, Group group) {
        String named = copy.topic();
        Stream<String> meant = named != null
                ? Stream.of(topics.inNamespaceOf(group.name(), named))
                : services.groups().topicIds(group.id()).stream()
                        .flatMap(id -> Stream.ofNullable(services.topics().find(id)))
                        .map(OpenTopic::name);
        return meant.findFirst()
                .map(topic -> copy.with(copy.attributes().attempts(), Map.of(RetryProperties.TOPIC, topic)))
                .orElse(copy);
    }

    private Failures.Judge judge(Group group, Function<Attributes, Failure> failure) {
        return (message, topicId) -> {
            Failure asked = failure.apply(message);
            OpenTopic topic = services.topics().find(topicId);
            // A consumer that only pulls has not said yet that its group reads the topic.
            if (topic != null && !services.groups().isSubscribed(group, topicId)) {
                caller.principal().checkMayRead(new QueueKey(topicId, 0)); // a retry can name any topic
                services.groups()
                        .subscribe(group, topic, null, () -> caller.causedBy("consumer group " + group.name()));
            }
            SubscriptionSettings settings =
                    services.groups().config(group, topicId).settings();
            boolean isExhausted =
                    settings.retries() == null ? asked.isExhausted() : !settings.retriesAfter(asked.failures());
            if (isExhausted || asked.retryAfterMs() < 0) {
                return new RetryDecision(asked.failures(), Consumption.GIVE_UP, NO_REASON, asked.onDeadLetter());
            }
            boolean hasBackoff = settings.backoffMs() != null || settings.maxBackoffMs() != null;
            long waitMs = hasBackoff ? settings.backoffAfter(asked.failures()) : asked.retryAfterMs();
            return new RetryDecision(asked.failures(), waitMs, NO_REASON, asked.onRetry());
        };
    }
}
