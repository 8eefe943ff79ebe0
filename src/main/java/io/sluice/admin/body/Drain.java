package io.sluice.admin.body;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Drains a broker.
 *
 * @param to the brokers that get its queues
 */
public record Drain(@Nullable List<String> to, @Nullable String reason) {
    public List<String> checkedTo() {
        return BadField.brokers("to", to);
    }
}
