package io.sluice.protocol.remoting.codec;

import io.sluice.model.Compression;
import io.sluice.wire.Language;
import io.sluice.wire.frame.Frame;

/** What one of RocketMQ's clients can read, going by the language and version in its requests. */
public record Dialect(Language language, int version) {
    private static final int V4_9_4 = 401;
    private static final int V5_0_0 = 413;
    private static final int V5_1_0 = 433;

    public static Dialect of(Frame request) {
        return new Dialect(request.language(), request.version());
    }

    /** The others take any compressed body for zlib, and hand it over as it is if it is not. */
    boolean expands(Compression compression) {
        return compression == Compression.NONE || compression == Compression.ZLIB || (isJava() && version >= V4_9_4);
    }

    boolean readsLongTopics() {
        return isJava() && version >= V5_1_0;
    }

    /** Before version 5, Java's orderly consumer leaves it out when it sends a message to its retry topic. */
    public boolean countsLastFailure() {
        return !isJava() || version >= V5_0_0;
    }

    boolean isJava() {
        return language == Language.JAVA;
    }
}
