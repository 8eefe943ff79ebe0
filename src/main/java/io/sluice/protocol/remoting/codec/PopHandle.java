package io.sluice.protocol.remoting.codec;

import io.sluice.broker.lease.MessageLeases;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.Text;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a popped message is acknowledged by: eight words in its property {@code POP_CK}.
 *
 * <pre>
 * -topic id | pop time | invisible time | serial | 0 | broker | queue | offset
 * </pre>
 *
 * A client builds a handle of its own after it has changed the invisible time, or for a message that came without one.
 * That begins with the offset, and has the serial from the response's {@code reviveQid}.
 *
 * @param topicId 0 in a handle that the client built
 */
public record PopHandle(long topicId, int serial, int queue, long offset) {
    public static final String PROPERTY = "POP_CK";
    private static final Pattern WORDS =
            Pattern.compile("(?:-(\\d{1,19})|\\d+) \\d+ \\d+ (\\d{1,10}) \\d \\S+ (\\d{1,9}) (\\d{1,18})");

    public static PopHandle parse(String text) {
        Matcher words = WORDS.matcher(text);
        try {
            if (words.matches()) {
                return new PopHandle(
                        words.group(1) == null ? 0 : Long.parseLong(words.group(1)),
                        Integer.parseInt(words.group(2)),
                        Integer.parseInt(words.group(3)),
                        Long.parseLong(words.group(4)));
            }
        } catch (NumberFormatException tooLarge) {
            throw notAHandle(text);
        }
        throw notAHandle(text);
    }

    public static String of(MessageLeases.Loan loan, long leaseMs, long topicId, String broker) {
        return -topicId + " " + (loan.expiresAtMs() - leaseMs) + " " + leaseMs + " " + loan.serial() + " 0 " + broker
                + " " + loan.queue() + " " + loan.message().offset();
    }

    public long loan() {
        return MessageLeases.idOf(queue, offset, serial);
    }

    private static SluiceException notAHandle(String text) {
        return new SluiceException(
                ErrorCode.INVALID_REQUEST, Text.quote(text) + " is not the handle of a popped message.");
    }
}
