package io.sluice.protocol.remoting.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.model.ErrorCode;
import io.sluice.model.Text;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a delayed message's receipt carries, and its recall gives back. The client reads the broker's name in it. */
public record RecallHandle(String topic, String broker, long dueMs, String messageId) {
    private static final Pattern FORM = Pattern.compile("v1 (\\S+) (\\S+) ([0-9]{1,18}) (.+)");

    public static RecallHandle parse(String text) {
        Matcher parts = FORM.matcher(decode(text));
        if (!parts.matches()) {
            throw ErrorCode.INVALID_REQUEST.exception(Text.quote(text) + " is not a recall handle.");
        }
        return new RecallHandle(parts.group(1), parts.group(2), Long.parseLong(parts.group(3)), parts.group(4));
    }

    public String encode() {
        return Base64.getUrlEncoder()
                .encodeToString(String.join(" ", "v1", topic, broker, Long.toString(dueMs), messageId)
                        .getBytes(UTF_8));
    }

    private static String decode(String text) {
        try {
            return new String(Base64.getUrlDecoder().decode(text), UTF_8);
        } catch (IllegalArgumentException notBase64) {
            return "";
        }
    }
}
