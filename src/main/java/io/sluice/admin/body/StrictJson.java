package io.sluice.admin.body;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.InputCoercionException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.CoercionAction;
import com.fasterxml.jackson.databind.cfg.CoercionInputShape;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.type.LogicalType;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.Text;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads requests, and guesses at nothing: an unknown field, a repeated one or a wrong type is refused by name. */
public final class StrictJson {
    /** More than the properties of the largest message need. */
    private static final int MAX_TOKENS = 50_000;

    private static final ObjectMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                    .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
                    .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxStringLength(Integer.MAX_VALUE)
                            .maxTokenCount(MAX_TOKENS)
                            .build())
                    .build())
            .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
            .withCoercionConfig(
                    LogicalType.Textual,
                    config -> config.setCoercion(CoercionInputShape.Integer, CoercionAction.Fail)
                            .setCoercion(CoercionInputShape.Float, CoercionAction.Fail)
                            .setCoercion(CoercionInputShape.Boolean, CoercionAction.Fail))
            .build();

    private StrictJson() {}

    /** Throws {@code INVALID_REQUEST}, as a {@link BadField} if one field is to blame. */
    public static <T extends Record> T read(String json, Class<T> type) {
        try (JsonParser parser = MAPPER.createParser(json)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                throw invalid("The request's body must be a JSON object.");
            }
            T value = MAPPER.readValue(parser, type);
            if (parser.nextToken() != null) {
                throw invalid("The request's body goes on after its JSON object.");
            }
            return value;
        } catch (JsonMappingException e) {
            throw refusal(e, type);
        } catch (JsonProcessingException e) {
            throw malformed(e);
        } catch (IOException e) {
            throw SluiceException.from(e);
        }
    }

    private static SluiceException refusal(JsonMappingException failure, Class<? extends Record> type) {
        String field = failure.getPath().stream()
                .map(JsonMappingException.Reference::getFieldName)
                .filter(Objects::nonNull)
                .collect(Collectors.joining("."));
        if (failure instanceof UnrecognizedPropertyException) {
            String known = Arrays.stream(type.getRecordComponents())
                    .map(RecordComponent::getName)
                    .collect(Collectors.joining(", "));
            return new BadField(field, Text.quote(field) + " is not a field. The fields are " + known + ".");
        }
        if (failure instanceof MismatchedInputException mismatch) {
            boolean inList = failure.getPath().stream().anyMatch(step -> step.getIndex() >= 0);
            return new BadField(
                    field,
                    Text.quote(field) + " must be " + describe(inList ? List.class : mismatch.getTargetType()) + ".");
        }
        if (failure.getCause() instanceof InputCoercionException) {
            return new BadField(field, Text.quote(field) + " is out of range.");
        }
        return malformed(failure);
    }

    private static String describe(@Nullable Class<?> type) {
        if (type == Boolean.class) {
            return "true or false";
        }
        if (type == String.class) {
            return "a string";
        }
        if (type != null && List.class.isAssignableFrom(type)) {
            return "a list of strings";
        }
        return type != null && Map.class.isAssignableFrom(type) ? "an object of strings" : "a whole number";
    }

    private static SluiceException malformed(JsonProcessingException failure) {
        JsonLocation at = failure.getLocation();
        String place = at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr();
        // What follows the first clause names the parser's own classes and options.
        String reason = failure.getOriginalMessage().split(": | \\(", 2)[0];
        return invalid("The request's body is not valid JSON" + place + ": " + Text.escape(reason) + ".");
    }

    private static SluiceException invalid(String reason) {
        return new SluiceException(ErrorCode.INVALID_REQUEST, reason);
    }
}
