package io.sluice.ops.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.sluice.broker.operate.BrokerStatus;
import io.sluice.catalog.policy.Alerting;
import io.sluice.ops.view.Alert;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class BrokerAlertsTest {
    @Test
    void aJumpOfTheClockIsNamedWithItsSize() throws IOException {
        BrokerStatus status = new ObjectMapper().readValue("""
                {"freeBytes": 1000, "damage": [], "webhookFailures": [],
                 "clockJump": {"byMs": -432000000, "outcome": "IGNORED"}}
                """, BrokerStatus.class);

        assertThat(BrokerAlerts.of("broker-a", status, Alerting.DEFAULT))
                .singleElement()
                .returns(Alert.Kind.CLOCK_JUMP, Alert::kind)
                .extracting(Alert::message)
                .asString()
                .contains("5d back", "keeps its own time");
    }
}
