package io.sluice.admin.http;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sluice.admin.body.BadField;
import io.sluice.admin.body.Schemas;
import io.sluice.model.Text;
import io.sluice.ops.common.Bounds;
import io.sluice.ops.view.MessageView.Encoding;
import java.time.Instant;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One parameter of a query: how the OpenAPI document describes it, and how it is read.
 *
 * @param fallback what leaving it out means, as it would be written; null if that means nothing
 */
public record Parameter<T>(
        String name,
        String description,
        ObjectNode schema,
        Function<String, T> parser,
        @Nullable String fallback,
        boolean isRequired) {

    private static final int MAX_LIMIT = 1000;

    public static final Parameter<Long> LIMIT = number(
                    "limit", "The most items that the answer may have.", 1, MAX_LIMIT)
            .orElse("100");
    public static final Parameter<String> CURSOR = text("cursor", "The nextCursor of the page before.");
    public static final Parameter<String> SEARCH =
            text("q", "Only those with this text in their name, in either case.");
    public static final Parameter<String> OWNER = text("owner", "Only those with this owner.");
    public static final Parameter<String> LABEL = text("label", "Only those with this label: NAME, or NAME=VALUE.");
    public static final Parameter<String> REASON = text("reason", "Why, for the audit log.");
    public static final Parameter<Boolean> DRY_RUN = flag("dryRun", "Say what would happen, and change nothing.");
    public static final Parameter<Bounds> BOUNDS = of(
            "bounds",
            "As a dry run answered it. The change then destroys no more than that showed.",
            Schemas.typed("string"),
            Bounds::parse);
    public static final Parameter<Encoding> ENCODING = oneOf(
                    "encoding", "Under auto, a body that is text is given as text.", Encoding.class)
            .orElse("auto");

    public static Parameter<String> text(String name, String description) {
        return of(name, description, Schemas.typed("string"), text -> text);
    }

    /** False if it is left out. */
    public static Parameter<Boolean> flag(String name, String description) {
        return truth(name, description).orElse("false");
    }

    public static Parameter<Boolean> truth(String name, String description) {
        return of(name, description, Schemas.typed("boolean"), text -> switch (text) {
            case "true" -> true;
            case "false" -> false;
            default -> throw new BadField(name, "'" + name + "' must be true or false.");
        });
    }

    public static Parameter<Long> number(String name, String description, long min, long max) {
        ObjectNode schema = Schemas.typed("integer").put("minimum", min);
        boolean open = max == Long.MAX_VALUE;
        return of(name, description, open ? schema : schema.put("maximum", max), text -> {
            if (!text.matches("[0-9]{1,18}") || Long.parseLong(text) < min || Long.parseLong(text) > max) {
                throw new BadField(
                        name,
                        "'%s' is %s. It must be a whole number from %s%s."
                                .formatted(name, Text.quote(text), min, open ? "" : " to " + max));
            }
            return Long.parseLong(text);
        });
    }

    public static Parameter<Instant> time(String name, String description) {
        ObjectNode schema = Schemas.typed("string").put("format", "date-time");
        return of(name, description, schema, text -> BadField.time(name, text));
    }

    public static <E extends Enum<E>> Parameter<E> oneOf(String name, String description, Class<E> type) {
        return of(name, description, Schemas.oneOf(type), text -> BadField.constant(name, text, type));
    }

    public Parameter<T> orElse(String text) {
        return new Parameter<>(name, description, schema, parser, text, false);
    }

    public Parameter<T> required() {
        return new Parameter<>(name, description, schema, parser, null, true);
    }

    private static <T> Parameter<T> of(String name, String description, ObjectNode schema, Function<String, T> parser) {
        return new Parameter<>(name, description, schema, parser, null, false);
    }
}
