package com.example.shop;

import io.sluice.client.SluiceClient;
import io.smallrye.health.api.AsyncHealthCheck;
import io.smallrye.mutiny.Uni;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;

/** The check {@code sluice} in {@code /q/health/ready}. */
@Readiness
class SluiceReadiness implements AsyncHealthCheck {
    private final SluiceClient client;

    SluiceReadiness(SluiceClient client) {
        this.client = client;
    }

    @Override
    public Uni<HealthCheckResponse> call() {
        return client.health()
                .map(health -> HealthCheckResponse.named("sluice")
                        .status(health.isConnected())
                        .withData("state", health.state().name())
                        .withData("problems", String.join(" ", health.problems()))
                        .build());
    }
}
