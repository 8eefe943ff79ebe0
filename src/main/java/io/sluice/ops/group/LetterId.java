package io.sluice.ops.group;

import io.sluice.model.ErrorCode;
import io.sluice.model.Text;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Names a dead letter of a group, or where a page of them begins. */
record LetterId(String broker, long offset) {
    private static final Pattern FORM = Pattern.compile("([^:]{1,100}):([0-9]{1,18})");

    static LetterId parse(String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            throw ErrorCode.INVALID_REQUEST.exception(
                    Text.quote(text) + " is not a dead letter's id, such as broker-a:17.");
        }
        return new LetterId(parts.group(1), Long.parseLong(parts.group(2)));
    }

    @Override
    public String toString() {
        return broker + ":" + offset;
    }
}
