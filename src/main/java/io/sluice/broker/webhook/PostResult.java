package io.sluice.broker.webhook;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import io.sluice.model.Text;
import io.vertx.core.buffer.Buffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What came of posting a {@link WebhookBatch}. */
sealed interface PostResult {
    ObjectReader STRICT_JSON = new ObjectMapper()
            .reader()
            .withFeatures(
                    DeserializationFeature.FAIL_ON_TRAILING_TOKENS,
                    DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY);

    /** {@code errors} has those that failed, by id. */
    record Handled(Map<String, String> errors) implements PostResult {}

    /** Any of the messages may be to blame, so each has used an attempt. */
    record Failed(String error) implements PostResult {}

    /** The endpoint is down or busy, which is no message's fault. */
    record Unavailable(String error) implements PostResult {}

    /** Null unless the request as a whole has gone wrong. */
    default @Nullable String error() {
        return null;
    }

    /** Anything unexpected is a failure: taking it for success could lose messages. */
    static PostResult of(int status, Buffer body, WebhookBatch parcel) {
        if (Set.of(429, 502, 503, 504).contains(status)) {
            return new Unavailable("it answered " + status);
        }
        if (status / 100 != 2) {
            return new Failed("it answered " + status + (status / 100 == 3 ? ", and redirects are not followed" : ""));
        }
        String text = body.toString();
        Map<String, String> errors = text.isBlank() ? Map.of() : errorsIn(text);
        Set<String> posted = parcel.items().stream().map(WebhookBatch.Item::id).collect(Collectors.toSet());
        return errors != null && posted.containsAll(errors.keySet())
                ? new Handled(errors)
                : new Failed("its answer is not {\"failed\": [...]} with ids from the request: " + Text.quote(text));
    }

    private static @Nullable Map<String, String> errorsIn(String text) {
        JsonNode answer;
        try {
            answer = STRICT_JSON.readTree(text);
        } catch (JsonProcessingException e) {
            return null;
        }
        if (!answer.isObject() || answer.size() > (answer.path("failed").isArray() ? 1 : 0)) {
            return null;
        }
        Map<String, String> errors = new HashMap<>();
        for (JsonNode failure : answer.path("failed")) {
            JsonNode id = failure.isObject() ? failure.path("messageId") : failure;
            if (!id.isTextual()) {
                return null;
            }
            errors.put(id.asText(), failure.path("error").asText("The endpoint said that it failed."));
        }
        return errors;
    }
}
