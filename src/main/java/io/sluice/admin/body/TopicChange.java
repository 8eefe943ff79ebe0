package io.sluice.admin.body;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.sluice.catalog.command.Placing;
import io.sluice.catalog.command.TopicEdit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Changes a topic. What is left out stays as it is.
 *
 * @param brokers with the three fields after it, as in {@link Placing}
 */
public record TopicChange(
        @JsonUnwrapped TemplateChange values,
        @Nullable List<String> brokers,
        @Nullable String cluster,
        @Nullable Integer totalQueues,
        @Nullable Long messagesPerDay) {

    public TopicEdit toEdit() {
        return values.toEdit();
    }

    public Placing toPlacing() {
        List<String> named = BadField.brokers("brokers", brokers);
        return BadField.blame(
                totalQueues == null ? "messagesPerDay" : "totalQueues",
                () -> new Placing(named, cluster, totalQueues, messagesPerDay));
    }
}
