package io.sluice.ops.message;

import io.sluice.model.ErrorCode;
import io.sluice.model.Text;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Names a transaction in the cluster. */
public record TransactionId(String broker, long id) {
    private static final Pattern FORM = Pattern.compile("([^:]{1,100}):([0-7][0-9a-f]{15})");

    public static TransactionId parse(String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            throw ErrorCode.INVALID_REQUEST.exception(
                    Text.quote(text) + " is not a transaction's id, such as broker-a:5f0c1d2e3a4b6978.");
        }
        return new TransactionId(parts.group(1), HexFormat.fromHexDigitsToLong(parts.group(2)));
    }

    @Override
    public String toString() {
        return broker + ":" + HexFormat.of().toHexDigits(id);
    }
}
