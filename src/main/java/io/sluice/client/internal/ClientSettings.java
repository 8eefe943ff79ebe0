package io.sluice.client.internal;

import io.sluice.client.internal.net.Security;
import io.sluice.client.spi.ClientTracer;
import io.sluice.model.Address;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values of {@code ClientOptions}, which checks and explains them. */
public record ClientSettings(
        List<Address> nameServers,
        String clientId,
        long routeRefreshMs,
        long requestTimeoutMs,
        long closeTimeoutMs,
        Namespace namespace,
        boolean traces,
        Security security,
        @Nullable ClientTracer tracer) {}
