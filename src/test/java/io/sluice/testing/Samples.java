package io.sluice.testing;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.sluice.model.Attributes;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/** Values for property tests. */
public final class Samples {
    private Samples() {}

    /** Any text that survives UTF-8, awkward characters included, but not the two that separate properties. */
    public static Arbitrary<String> text() {
        return Arbitraries.of("a", "Z", "7", " ", "\"", "\\", "\n", "\0", "é", "订", "🙂", "{", "%", "|")
                .list()
                .ofMaxSize(12)
                .map(parts -> String.join("", parts));
    }

    public static Arbitrary<String> word() {
        return text().filter(text -> !text.isEmpty());
    }

    public static Arbitrary<Attributes> attributes() {
        return Combinators.combine(
                        Arbitraries.oneOf(
                                text(),
                                Arbitraries.strings().withChars("09AFaf").ofMaxLength(33)),
                        Arbitraries.longs(),
                        word().injectNull(0.3),
                        word().injectNull(0.3),
                        Arbitraries.maps(word(), word()).ofMaxSize(4),
                        Arbitraries.integers(),
                        Arbitraries.integers().greaterOrEqual(0))
                .as(Attributes::new);
    }

    public static Arbitrary<byte[]> body() {
        return Arbitraries.oneOf(
                Arbitraries.bytes().array(byte[].class).ofMaxSize(40),
                Arbitraries.integers().between(0, 3000).map(byte[]::new));
    }

    /** A copy with a few bytes changed, and perhaps cut short. */
    public static ByteBuf mangle(ByteBuf original, long seed) {
        Random random = new Random(seed);
        byte[] bytes = ByteBufUtil.getBytes(original);
        for (int left = 1 + random.nextInt(3); left > 0 && bytes.length > 0; left--) {
            int[] values = {0, 1, 0x7F, 0x80, 0xFF, random.nextInt()};
            bytes[random.nextInt(Math.min(bytes.length, 120))] = (byte) values[random.nextInt(values.length)];
        }
        return Unpooled.wrappedBuffer(
                bytes, 0, random.nextInt(4) == 0 ? random.nextInt(bytes.length + 1) : bytes.length);
    }
}
