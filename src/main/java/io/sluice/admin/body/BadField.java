package io.sluice.admin.body;

import io.sluice.model.BadSetting;
import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.model.StartAt;
import io.sluice.model.Text;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A refusal that names the field, query parameter or header that caused it. */
public final class BadField extends BadSetting {

    public BadField(String field, String message) {
        this(field, ErrorCode.INVALID_REQUEST, message);
    }

    private BadField(String field, ErrorCode code, String message) {
        super(code, message, field);
    }

    /** Blames the field for whatever the step refuses. */
    public static <T> T blame(String field, Supplier<T> step) {
        try {
            return step.get();
        } catch (SluiceException e) {
            throw new BadField(field, e.code(), e.getMessage());
        }
    }

    /** The same for a step that may itself blame a field, which lies within this one. */
    static <T> T within(String field, Supplier<T> step) {
        try {
            return step.get();
        } catch (SluiceException e) {
            String whole = e instanceof BadField inner ? field + "." + inner.field() : field;
            throw new BadField(whole, e.code(), "In " + field + ": " + e.getMessage());
        }
    }

    /** A list of brokers' names, which is empty only if it was left out. */
    static List<String> brokers(String field, @Nullable List<String> names) {
        if (names != null && names.isEmpty()) {
            throw new BadField(field, "'" + field + "' must name one broker or more.");
        }
        return names == null ? List.of() : names;
    }

    /** A list of topics' names, which may be left out. */
    public static List<String> topics(String field, @Nullable List<String> names) {
        return names == null
                ? List.of()
                : blame(field, () -> names.stream().map(Names::checkTopic).toList());
    }

    /** A constant, by the name that answers give it. */
    public static <E extends Enum<E>> E constant(String field, String name, Class<E> type) {
        List<String> names = Json.names(type);
        if (!names.contains(name)) {
            throw new BadField(
                    field,
                    "'%s' is %s. It must be one of %s.".formatted(field, Text.quote(name), String.join(", ", names)));
        }
        return type.getEnumConstants()[names.indexOf(name)];
    }

    /** A time in RFC 3339 that can be counted in milliseconds. */
    public static Instant time(String field, String text) {
        try {
            return Instant.ofEpochMilli(Instant.parse(text).toEpochMilli());
        } catch (DateTimeException | ArithmeticException e) {
            throw new BadField(
                    field,
                    "%s is %s. It must be a time such as 2026-03-01T09:00:00Z."
                            .formatted(Text.quote(field), Text.quote(text)));
        }
    }

    /** {@code earliest}, {@code latest} or a time in RFC 3339. */
    static StartAt moment(String field, String text) {
        try {
            return switch (text) {
                case "earliest" -> StartAt.EARLIEST;
                case "latest" -> StartAt.LATEST;
                default -> StartAt.time(Instant.parse(text));
            };
        } catch (DateTimeException | ArithmeticException e) {
            throw new BadField(
                    field,
                    "'%s' is %s. It must be earliest, latest or a time such as 2026-03-01T09:00:00Z."
                            .formatted(field, Text.quote(text)));
        }
    }
}
