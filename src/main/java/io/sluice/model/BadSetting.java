package io.sluice.model;

import java.util.Collection;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A value that a field of a record cannot have. */
public class BadSetting extends SluiceException {
    private final String field;

    /** {@code complaint} follows the field's name. */
    public BadSetting(String field, String complaint) {
        this(ErrorCode.INVALID_REQUEST, Text.quote(field) + " " + complaint, field);
    }

    public BadSetting(ErrorCode code, String message, String field) {
        super(code, message);
        this.field = field;
    }

    public static void checkRange(String field, @Nullable Number value, long min, long max) {
        if (value != null && (value.longValue() < min || value.longValue() > max)) {
            throw new BadSetting(field, "is %s. It must be from %s to %s.".formatted(value, min, max));
        }
    }

    public static void checkTexts(String field, @Nullable Collection<String> texts, int maxCount, int maxLength) {
        if (texts != null
                && (texts.size() > maxCount
                        || texts.stream()
                                .anyMatch(text -> text == null || text.isBlank() || text.length() > maxLength))) {
            throw new BadSetting(
                    field, "may have up to %s entries, each of 1 to %s characters.".formatted(maxCount, maxLength));
        }
    }

    public static void checkLength(String field, @Nullable String text, int maxLength) {
        if (text != null && text.length() > maxLength) {
            throw new BadSetting(field, "may have up to " + maxLength + " characters.");
        }
    }

    /** Blames the field for whatever the parser refuses. */
    public static <T> T parse(String field, String text, Function<String, T> parser) {
        try {
            return parser.apply(text);
        } catch (SluiceException e) {
            throw new BadSetting(field, "is refused: " + e.getMessage());
        }
    }

    public String field() {
        return field;
    }
}
