package io.sluice.protocol.remoting.codec;

import io.sluice.broker.api.MessageLeases;
import io.sluice.model.ErrorCode;
import io.sluice.model.Text;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a popped message is acknowledged by: eight words in its property {@code POP_CK}. A client builds a handle of its
 * own after it has changed the invisible time, or for a message that came without one. That has the serial from the
 * response's {@code reviveQid}.
 *
 * <pre>
 * offset | pop time | invisible time | serial | 0 | broker | queue | offset
 * </pre>
 */
public record PopHandle(int serial, int queue, long offset) {
    public static final String PROPERTY = "POP_CK";

    private static final Pattern WORDS =
            Pattern.compile("-?\\d+ \\d+ \\d+ (\\d{1,10}) \\d \\S+ (\\d{1,9}) (\\d{1,18})");

    public static PopHandle parse(String text) {
        Matcher words = WORDS.matcher(text);
        if (!words.matches() || Long.parseLong(words.group(1)) > Integer.MAX_VALUE) {
            throw ErrorCode.INVALID_REQUEST.exception(Text.quote(text) + " is not the handle of a popped message.");
        }
        return new PopHandle(
                Integer.parseInt(words.group(1)), Integer.parseInt(words.group(2)), Long.parseLong(words.group(3)));
    }

    public static String of(MessageLeases.Leased lease, long leaseMs, String broker) {
        long offset = lease.message().offset();
        return offset + " " + (lease.expiresAtMs() - leaseMs) + " " + leaseMs + " " + lease.serial() + " 0 " + broker
                + " " + lease.queue() + " " + offset;
    }

    public long leaseId() {
        return MessageLeases.idOf(queue, offset, serial);
    }
}
