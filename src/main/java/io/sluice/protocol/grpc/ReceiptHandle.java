package io.sluice.protocol.grpc;

import io.sluice.generated.rocketmq.Code;
import io.sluice.model.Text;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Names a lease. It says all that is needed to settle it, so any node can.
 *
 * @param isRenewed whether it went to a push consumer
 */
record ReceiptHandle(String broker, long topicId, long lease, int attempt, boolean isRenewed) {
    private static final Pattern FORM =
            Pattern.compile("([^:]{1,255}):([0-9a-f]{16}):([0-9a-f]{16}):([0-9]{1,9}):([ps])");

    /** The topic's id is the client's word, so it must be that of the topic whose rights were checked. */
    static ReceiptHandle parse(String text, long topicId) {
        ReceiptHandle handle = parse(text);
        if (handle.topicId != topicId) {
            throw refusalOf(text);
        }
        return handle;
    }

    static ReceiptHandle parse(String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            throw refusalOf(text);
        }
        return new ReceiptHandle(
                parts.group(1),
                HexFormat.fromHexDigitsToLong(parts.group(2)),
                HexFormat.fromHexDigitsToLong(parts.group(3)),
                Integer.parseInt(parts.group(4)),
                parts.group(5).equals("p"));
    }

    private static Refusal refusalOf(String text) {
        return new Refusal(Code.INVALID_RECEIPT_HANDLE, Text.quote(text) + " is not a receipt handle of this topic.");
    }

    String encode() {
        HexFormat hex = HexFormat.of();
        return broker + ":" + hex.toHexDigits(topicId) + ":" + hex.toHexDigits(lease) + ":" + attempt
                + (isRenewed ? ":p" : ":s");
    }
}
