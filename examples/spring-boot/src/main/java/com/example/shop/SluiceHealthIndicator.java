package com.example.shop;

import io.sluice.client.SluiceClient;
import io.sluice.model.ClientHealth;
import org.springframework.boot.actuate.health.Health;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.stereotype.Component;

/** The component {@code sluice} in {@code /actuator/health}. */
@Component
class SluiceHealthIndicator implements HealthIndicator {
    private final SluiceClient client;

    SluiceHealthIndicator(SluiceClient client) {
        this.client = client;
    }

    @Override
    public Health health() {
        ClientHealth health = client.health().await().indefinitely();
        return (health.isConnected() ? Health.up() : Health.down())
                .withDetail("state", health.state())
                .withDetail("problems", health.problems())
                .build();
    }
}
