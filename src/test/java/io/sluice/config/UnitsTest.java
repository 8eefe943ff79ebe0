package io.sluice.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UnitsTest {
    @ParameterizedTest
    @CsvSource({
        "0, 0",
        "512 B, 512",
        "64k, 65536",
        "256MiB, 268435456",
        "256Mi, 268435456",
        "1.5 GB, 1610612736",
        "9223372036854775807, 9223372036854775807"
    })
    void readsASize(String text, long bytes) {
        assertThat(Units.parseBytes(text)).isEqualTo(bytes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "-1", "m", "1x", "1,024", "1e3", "1024*1024", "0.5", "1.024", "8388608t"})
    void refusesWhatIsNotASize(String text) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Units.parseBytes(text))
                .withMessageStartingWith("'" + text + "'");
    }

    @ParameterizedTest
    @CsvSource({"0, PT0S", "500ms, PT0.5S", "10S, PT10S", "1h 30m, PT1H30M", "1.5h, PT1H30M", "7 days, P7D"})
    void readsADuration(String text, Duration duration) {
        assertThat(Units.parseDuration(text)).isEqualTo(duration);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "10", "-1s", "1h30", "1 month", "h", "0.1ms", "999999999999999d"})
    void refusesWhatIsNotADuration(String text) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Units.parseDuration(text))
                .withMessageStartingWith("'" + text + "'");
    }

    @Test
    void aBareNumberTakesTheCallersUnit() {
        assertThat(Units.parseDuration("48", ChronoUnit.HOURS)).isEqualTo(Duration.ofDays(2));
        assertThat(Units.parseDuration("48s", ChronoUnit.HOURS)).isEqualTo(Duration.ofSeconds(48));
    }

    @ParameterizedTest
    @CsvSource({"PT0S, 0s", "PT72H, 3d", "PT90M, 1h30m", "PT1.5S, 1s500ms", "PT-5S, -5s"})
    void writesADurationInItsLargestUnits(Duration duration, String text) {
        assertThat(Units.formatDuration(duration)).isEqualTo(text);
    }

    @Property(seed = "1")
    void aWrittenDurationReadsBack(@ForAll @LongRange long millis) {
        Duration duration = Duration.ofMillis(millis);

        assertThat(Units.parseDuration(Units.formatDuration(duration))).isEqualTo(duration);
    }
}
