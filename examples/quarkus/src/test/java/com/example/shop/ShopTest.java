package com.example.shop;

import static io.restassured.RestAssured.get;
import static io.restassured.RestAssured.given;
import static org.awaitility.Awaitility.await;
import static org.hamcrest.Matchers.equalTo;
import static org.hamcrest.Matchers.matchesPattern;

import io.quarkus.test.common.WithTestResource;
import io.quarkus.test.junit.QuarkusTest;
import io.restassured.http.ContentType;
import java.time.Duration;
import org.junit.jupiter.api.Test;

@QuarkusTest
@WithTestResource(EmbeddedSluice.class)
class ShopTest {
    @Test
    void anOrderIsBilledAndCounted() {
        given().contentType(ContentType.JSON)
                .body(new Order("o-17", 4800))
                .post("/orders")
                .then()
                .statusCode(202);

        await().atMost(Duration.ofSeconds(30))
                .untilAsserted(() -> get("/invoices").then().body("'o-17'", equalTo(4800)));
        get("/q/metrics")
                .then()
                .body(matchesPattern("(?s).*sluice_client_sends_seconds_count\\{[^}]*stored[^}]*} 1.*"));
    }

    @Test
    void readinessHasTheClientsState() {
        get("/q/health/ready").then().statusCode(200).body("checks[0].data.state", equalTo("CONNECTED"));
    }
}
