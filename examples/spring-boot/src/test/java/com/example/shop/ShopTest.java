package com.example.shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.node.SluiceNode;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.TestConfiguration;
import org.springframework.boot.test.web.client.TestRestTemplate;
import org.springframework.context.annotation.Bean;
import org.springframework.http.HttpStatus;
import org.springframework.test.context.DynamicPropertyRegistrar;

@SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT)
class ShopTest {
    /** The node is created before the application's beans, so it is closed after them. */
    @TestConfiguration
    static class EmbeddedSluice {
        @Bean
        SluiceNode node() {
            return SluiceNode.startTemporary();
        }

        @Bean
        DynamicPropertyRegistrar nameServers(SluiceNode node) {
            return properties -> properties.add("sluice.name-servers", node::namesrvAddress);
        }
    }

    private final TestRestTemplate http;

    ShopTest(@Autowired TestRestTemplate http) {
        this.http = http;
    }

    @Test
    void anOrderIsBilledAndCounted() {
        assertThat(http.postForEntity("/orders", new Order("o-17", 4800), Void.class)
                        .getStatusCode())
                .isEqualTo(HttpStatus.ACCEPTED);

        await().atMost(Duration.ofSeconds(30))
                .until(() -> get("/invoices").path("o-17").asLong() == 4800);
        assertThat(get("/actuator/metrics/sluice.client.sends?tag=outcome:stored")
                        .at("/measurements/0/value")
                        .asInt())
                .isEqualTo(1);
    }

    @Test
    void readinessHasTheClientsState() {
        assertThat(get("/actuator/health/readiness")
                        .at("/components/sluice/details/state")
                        .asText())
                .isEqualTo("CONNECTED");
    }

    private JsonNode get(String path) {
        return http.getForObject(path, JsonNode.class);
    }
}
