package io.sluice.cluster;

import io.sluice.model.Text;
import java.io.IOException;

/** A node was sent something of another release, and did nothing with it. See {@link NodeProtocol}. */
public final class IncompatibleNodeException extends IOException {
    private static final String REMEDY = " Upgrade all nodes to the same release.";

    private final String reason;

    public IncompatibleNodeException(String reason) {
        super(reason + REMEDY);
        this.reason = reason;
    }

    /** {@code kind} is a word such as "call" or "field". */
    public static IncompatibleNodeException unknown(String kind, String name) {
        return new IncompatibleNodeException(
                "The receiving node does not know the %s %s.".formatted(kind, Text.quote(name)));
    }

    /** The message without its remedy. */
    public String reason() {
        return reason;
    }
}
