package io.sluice.broker.webhook;

import io.sluice.model.Text;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Why posting is failing, for each subscription where it is. Thread-safe. */
public final class WebhookFailures {
    private static final Logger LOG = LoggerFactory.getLogger(WebhookFailures.class);

    private final Map<WebhookBatch.Label, String> troubles = new ConcurrentHashMap<>();

    /** A sentence for each. */
    public List<String> list() {
        return troubles.values().stream().sorted().toList();
    }

    /** The URL is left out, because its query may hold a secret. */
    void raise(WebhookBatch.Label label, String error) {
        String text = "The group '%s' cannot post '%s' to its proxyUrl: %s."
                .formatted(label.group(), label.topic(), Text.escape(error));
        if (troubles.put(label, text) == null) {
            LOG.warn("{}", text);
        }
    }

    void clear(WebhookBatch.Label label) {
        troubles.remove(label);
    }
}
