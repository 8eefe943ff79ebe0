package io.sluice.client.micrometer;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.sluice.client.spi.ClientListener;
import io.sluice.model.ErrorCode;
import io.sluice.model.SendFailure;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Records a client's work in one registry. It keeps its meters, since looking one up there costs more than a send. */
final class MeterRecorder implements ClientListener {
    /** Applications make topics at will, and each name is a set of time series. */
    static final int MAX_NAMES = 500;

    /** No topic or group can have this name. */
    static final String OTHER = "(other)";

    private record Send(
            String topic,
            SendFailure.@Nullable Outcome outcome,
            @Nullable ErrorCode error) {}

    private record Delivery(String group, String topic, boolean isRetry) {}

    private record Answer(String group, String topic, Outcome outcome) {}

    private final MeterRegistry registry;
    private final Tags tags;
    private final Counter resends;
    private final Set<String> names = ConcurrentHashMap.newKeySet();
    private final Map<Send, Timer> sends = new ConcurrentHashMap<>();
    private final Map<Delivery, Counter> deliveries = new ConcurrentHashMap<>();
    private final Map<Answer, Timer> answers = new ConcurrentHashMap<>();

    MeterRecorder(MeterRegistry registry, Tags tags) {
        this.registry = registry;
        this.tags = tags;
        this.resends = Counter.builder("sluice.client.send.retries")
                .description("Messages that were sent to a broker again")
                .tags(tags)
                .register(registry);
    }

    @Override
    public void onSent(String topic, long tookNs, @Nullable SendFailure failure) {
        Send send = failure == null
                ? new Send(limited(topic), null, null)
                : new Send(limited(topic), failure.outcome(), failure.code());
        sends.computeIfAbsent(send, this::register).record(tookNs, TimeUnit.NANOSECONDS);
    }

    @Override
    public void onResent(int messages) {
        resends.increment(messages);
    }

    @Override
    public void onDelivered(String group, String topic, int attempt) {
        deliveries
                .computeIfAbsent(new Delivery(limited(group), limited(topic), attempt > 1), this::register)
                .increment();
    }

    @Override
    public void onAnswered(String group, String topic, long tookNs, Outcome outcome) {
        answers.computeIfAbsent(new Answer(limited(group), limited(topic), outcome), this::register)
                .record(tookNs, TimeUnit.NANOSECONDS);
    }

    private Timer register(Send send) {
        return Timer.builder("sluice.client.sends")
                .description("Sends, from their subscription to their result")
                .tags(tags)
                .tag("topic", send.topic())
                .tag("outcome", send.outcome() == null ? "stored" : nameOf(send.outcome()))
                .tag("error", send.error() == null ? "none" : nameOf(send.error()))
                .register(registry);
    }

    private Counter register(Delivery delivery) {
        return Counter.builder("sluice.client.deliveries")
                .description("Messages that were given to the application")
                .tags(tags)
                .tags(
                        "group",
                        delivery.group(),
                        "topic",
                        delivery.topic(),
                        "retry",
                        Boolean.toString(delivery.isRetry()))
                .register(registry);
    }

    private Timer register(Answer answer) {
        return Timer.builder("sluice.client.handling")
                .description("Deliveries, from when the application got them to its answer")
                .tags(tags)
                .tags("group", answer.group(), "topic", answer.topic(), "outcome", nameOf(answer.outcome()))
                .register(registry);
    }

    private String limited(String name) {
        if (!names.contains(name) && names.size() < MAX_NAMES) {
            names.add(name);
        }
        return names.contains(name) ? name : OTHER;
    }

    private static String nameOf(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }
}
