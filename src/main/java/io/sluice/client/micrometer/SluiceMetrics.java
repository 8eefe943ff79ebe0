package io.sluice.client.micrometer;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.BaseUnits;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.sluice.client.SluiceClient;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A client's meters. Spring Boot and Quarkus bind a bean of this type by themselves.
 *
 * <pre>{@code new SluiceMetrics(client).bindTo(registry);}</pre>
 */
public final class SluiceMetrics implements MeterBinder {
    private final SluiceClient client;
    private final Tags tags;
    private final Set<MeterRegistry> bound = ConcurrentHashMap.newKeySet();

    public SluiceMetrics(SluiceClient client) {
        this(client, Tags.empty());
    }

    /** With tags for every meter, which tell apart the clients that share a registry. */
    public SluiceMetrics(SluiceClient client, Iterable<Tag> tags) {
        this.client = client;
        this.tags = Tags.of(tags);
    }

    /** Binding to the same registry again changes nothing. */
    @Override
    public void bindTo(MeterRegistry registry) {
        if (bound.add(registry)) {
            Gauge.builder("sluice.client.buffer", client, SluiceClient::bufferedBytes)
                    .description("The size of the sends that have not finished")
                    .baseUnit(BaseUnits.BYTES)
                    .tags(tags)
                    .register(registry);
            client.addListener(new MeterRecorder(registry, tags));
        }
    }
}
