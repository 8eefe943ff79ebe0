package io.sluice.cli.start;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.LoggingEvent;
import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.testing.Http;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

class LoggingTest {
    private static final String FORGED = "订单\"\n2026-01-31T09:00:00.000Z ERROR Node: \\";

    private final LoggingEvent event = new LoggingEvent(
            "",
            (Logger) LoggerFactory.getLogger("io.sluice.Part"),
            Level.WARN,
            "Refused {}",
            new IOException("outer\nline", new IllegalStateException("inner")),
            new Object[] {FORGED});

    @Test
    void anEventWithLineFeedsAndAnExceptionIsOneLineOfText() {
        assertThat(new LogLine().doLayout(event)).hasLineCount(1).contains("WARN  Part: Refused 订单", "outer", "inner");
    }

    @Test
    void theSameIsOneLineOfJson() {
        String line = new String(Logging.json().encode(event), UTF_8);

        JsonNode json = Http.parse(line);
        assertThat(line).hasLineCount(1).endsWith("\n");
        assertThat(json.fieldNames())
                .toIterable()
                .containsExactly("timestamp", "level", "threadName", "loggerName", "formattedMessage", "throwable");
        assertThat(json.get("formattedMessage").asText()).isEqualTo("Refused " + FORGED);
        assertThat(json.at("/throwable/cause/message").asText()).isEqualTo("inner");
    }
}
