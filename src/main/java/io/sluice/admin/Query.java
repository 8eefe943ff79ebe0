package io.sluice.admin;

import io.sluice.admin.body.BadField;
import io.sluice.model.Text;
import io.sluice.ops.Paging;
import io.sluice.ops.view.MessageView.Encoding;
import io.vertx.core.MultiMap;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A request's query parameters. One that is misspelt or repeated is refused, not ignored. */
record Query(MultiMap parameters) {
    static final List<String> PAGING = List.of("limit", "cursor");

    private static final int DEFAULT_LIMIT = 100;
    private static final int MAX_LIMIT = 1000;

    void allowOnly(List<String> known) {
        for (String name : parameters.names()) {
            if (!known.contains(name)) {
                String hint = known.isEmpty() ? "There are none." : "They are " + String.join(", ", known) + ".";
                throw new BadField(name, Text.quote(name) + " is not one of this request's parameters. " + hint);
            }
            if (parameters.getAll(name).size() > 1) {
                throw new BadField(name, Text.quote(name) + " is given more than once.");
            }
        }
    }

    @Nullable
    String text(String name) {
        return parameters.get(name);
    }

    /** The parameter is required if {@code fallback} is null. */
    long number(String name, @Nullable Long fallback, long min, long max) {
        String text = text(name);
        if (text == null && fallback != null) {
            return fallback;
        }
        if (text == null || !text.matches("[0-9]{1,18}") || Long.parseLong(text) < min || Long.parseLong(text) > max) {
            String given = text == null ? "missing" : Text.quote(text);
            String range = max == Long.MAX_VALUE ? "from " + min : "from " + min + " to " + max;
            throw new BadField(name, "'%s' is %s. It must be a whole number %s.".formatted(name, given, range));
        }
        return Long.parseLong(text);
    }

    boolean flag(String name) {
        return switch (Objects.requireNonNullElse(text(name), "false")) {
            case "true" -> true;
            case "false" -> false;
            default -> throw new BadField(name, "'" + name + "' must be true or false.");
        };
    }

    int limit() {
        return (int) number("limit", (long) DEFAULT_LIMIT, 1, MAX_LIMIT);
    }

    Paging paging() {
        return new Paging(text("cursor"), limit());
    }

    Encoding encoding() {
        return switch (Objects.requireNonNullElse(text("encoding"), "auto")) {
            case "auto" -> Encoding.AUTO;
            case "base64" -> Encoding.BASE64;
            default -> throw new BadField("encoding", "'encoding' must be auto or base64.");
        };
    }
}
