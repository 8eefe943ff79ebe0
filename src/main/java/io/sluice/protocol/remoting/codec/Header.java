package io.sluice.protocol.remoting.codec;

import io.sluice.model.ErrorCode;
import io.sluice.model.Text;
import io.sluice.wire.frame.Fields;

/** Reads a request's fields. One that is missing or malformed is refused by its name. */
public record Header(Fields fields) {
    public String text(String name) {
        String value = fields.find(name);
        if (value == null) {
            throw ErrorCode.INVALID_REQUEST.exception("The request lacks the field '" + name + "'.");
        }
        return value;
    }

    public String text(String name, String fallback) {
        String value = fields.find(name);
        return value == null ? fallback : value;
    }

    /** Some builds of the C++ client write a truth value as a digit. */
    public boolean flag(String name) {
        String value = text(name, "");
        return value.equals("1") || Boolean.parseBoolean(value);
    }

    public long number(String name) {
        return parse(name, text(name), Long.MAX_VALUE);
    }

    public long number(String name, long fallback) {
        String value = fields.find(name);
        return value == null ? fallback : parse(name, value, Long.MAX_VALUE);
    }

    public int integer(String name) {
        return (int) parse(name, text(name), Integer.MAX_VALUE);
    }

    public int integer(String name, int fallback) {
        String value = fields.find(name);
        return value == null ? fallback : (int) parse(name, value, Integer.MAX_VALUE);
    }

    /** How many or how much a client asks for, brought within 1 and {@code max}. */
    public int limit(String name, int max) {
        return Math.max(1, Math.min(integer(name), max));
    }

    private static long parse(String name, String value, long max) {
        try {
            long number = Long.parseLong(value);
            if (number > max || number < -max - 1) {
                throw new NumberFormatException();
            }
            return number;
        } catch (NumberFormatException e) {
            throw ErrorCode.INVALID_REQUEST.exception("The field '%s' is %s, which is not a whole number up to %s."
                    .formatted(name, Text.quote(value), max));
        }
    }
}
