package io.sluice.protocol.remoting.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.sluice.broker.api.ConsumerReport;
import io.sluice.model.SluiceException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RunningInfoTest {
    @Test
    void queuesAreReadWhetherTheirKeysAreObjectsOrText() {
        String body = """
        {"jstack":"a \\"{\\":{,{","properties":{"secretKey":"hunter2","consumeThreadMax":20},
         "mqTable":{ {"brokerName":"a}","queueId":1,"topic":"t"}:{"cachedMsgCount":2},
                     "{\\"brokerName\\":\\"b\\",\\"queueId\\":3,\\"topic\\":\\"t\\"}":{"commitOffset":7}},
         "subscriptionSet":[{"topic":"t","subString":"a > 1","expressionType":"SQL92"},{"topic":"u"}]}
        """;

        ConsumerReport report = RunningInfo.read(body.getBytes(UTF_8)).toReport();

        assertThat(report.queues())
                .extracting("broker", "queue", "offset", "held")
                .containsExactly(tuple("a}", 1, 0L, 2L), tuple("b", 3, 7L, 0L));
        assertThat(report.subscriptions()).isEqualTo(Map.of("t", "sql: a > 1", "u", "*"));
        assertThat(report.settings()).isEqualTo(Map.of("consumeThreadMax", "20"));
        assertThat(report.threads()).isEqualTo("a \"{\":{,{");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "null", "{{", "{\"a\\", "}}{,{\"", "{\"mqTable\":{\"no queue\":{}}}", "{\"mqTable\":[]}"})
    void aBodyThatIsCutOrMisshapenIsRefused(String body) {
        assertThatThrownBy(() -> RunningInfo.read(body.getBytes(UTF_8)).toReport())
                .isInstanceOf(SluiceException.class);
    }
}
