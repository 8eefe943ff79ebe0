package io.sluice.admin.body;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.Text;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Reads requests, and guesses at nothing: an unknown field, a repeated one or a wrong type is refused by name. */
public final class StrictJson {
    /** A token takes far more memory than its text, so a body's size alone is no bound. */
    private static final int MAX_TOKENS = 1_000_000;

    private static final int MAX_DEPTH = 16;
    private static final Map<Class<?>, SchemaCheck> CHECKS = new ConcurrentHashMap<>();
    private static final ObjectMapper MAPPER = new ObjectMapper(JsonFactory.builder()
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxTokenCount(MAX_TOKENS)
                    .maxNestingDepth(MAX_DEPTH)
                    .build())
            .build());

    private StrictJson() {}

    /** Throws {@code INVALID_REQUEST} unless the text is one JSON object. */
    public static JsonNode parse(String json) {
        try (JsonParser parser = MAPPER.createParser(json)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                throw invalid("The request's body must be a JSON object.");
            }
            JsonNode tree = MAPPER.readTree(parser);
            if (parser.nextToken() != null) {
                throw invalid("The request's body goes on after its JSON object.");
            }
            return tree;
        } catch (StreamConstraintsException e) {
            throw invalid("The request's body is past a limit: " + describe(e) + ".");
        } catch (JsonProcessingException e) {
            throw malformed(e);
        } catch (IOException e) {
            throw SluiceException.from(e);
        }
    }

    /** Throws {@code INVALID_REQUEST}, as a {@link BadField} if one field is the cause. */
    public static <T extends Record> T read(JsonNode tree, Class<T> type) {
        CHECKS.computeIfAbsent(type, SchemaCheck::of).check(tree);
        return Json.bind(tree, type);
    }

    /** The limit as the parser describes it, less the name of its option. */
    static String describe(StreamConstraintsException failure) {
        return failure.getOriginalMessage().replaceFirst(", from `[^`]*`", "");
    }

    private static SluiceException malformed(JsonProcessingException failure) {
        JsonLocation at = failure.getLocation();
        String place = at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr();
        // What follows the first clause names the parser's own classes and options.
        String reason = failure.getOriginalMessage().split(": | \\(", 2)[0];
        return invalid("The request's body is not valid JSON" + place + ": " + Text.escape(reason) + ".");
    }

    private static SluiceException invalid(String reason) {
        return ErrorCode.INVALID_REQUEST.exception(reason);
    }
}
