package io.sluice.wire.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The terms by which a message can be found: its id, and each word of its key, because RocketMQ's clients join several
 * keys with spaces. The hashes are stored in index files, whose format must change if the hashes do.
 */
public final class SearchTerms {
    private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;
    private static final VarHandle LONG_AT = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private SearchTerms() {}

    /** Gives the hash of every term in a valid batch. It decodes no text, because the log's writer calls it. */
    public static void forEach(Batch batch, LongConsumer keys, LongConsumer ids) {
        DirectoryReader directory = batch.directory();
        byte[] bytes = directory.array();
        long lastKey = 0;
        while (directory.hasMore()) {
            DirectoryEntry.skipToKey(directory);
            int keyLength = directory.skipText();
            int keyEnd = directory.position();
            for (int at = keyEnd - keyLength, end; at < keyEnd; at = end + 1) {
                end = endOfWord(bytes, at, keyEnd);
                long word = hash(bytes, at, end);
                if (end > at && word != lastKey) {
                    keys.accept(word);
                    lastKey = word;
                }
            }
            int idLength = directory.skipText();
            if (idLength > 0) {
                ids.accept(hash(bytes, directory.position() - idLength, directory.position()));
            }
            DirectoryEntry.skipAfterId(directory);
        }
    }

    public static long ofId(String id) {
        return hash(DirectoryEntry.storedId(id));
    }

    /** The hash under which every message that {@link #hasKey} is found. */
    public static long ofKey(String key) {
        return hash(words(key).findFirst().orElse("").getBytes(UTF_8));
    }

    /** Whether {@code wanted} is the whole of a message's key, or one of its words. */
    public static boolean hasKey(@Nullable String key, String wanted) {
        return key != null && (key.equals(wanted) || words(key).anyMatch(wanted::equals));
    }

    private static Stream<String> words(String key) {
        return Arrays.stream(key.split(" ")).filter(word -> !word.isEmpty());
    }

    private static int endOfWord(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to && bytes[at] != ' ') {
            at++;
        }
        return at;
    }

    private static long hash(byte[] term) {
        return hash(term, 0, term.length);
    }

    private static long hash(byte[] bytes, int from, int to) {
        long hash = (long) to - from;
        int at = from;
        for (; at + Long.BYTES <= to; at += Long.BYTES) {
            hash = mix(hash, (long) LONG_AT.get(bytes, at));
        }
        long rest = 0;
        for (; at < to; at++) {
            rest = (rest << Byte.SIZE) | Byte.toUnsignedInt(bytes[at]);
        }
        return mix(hash, rest);
    }

    /** A hash of both, whose high bits depend on all of theirs. */
    public static long mix(long hash, long more) {
        long mixed = (hash * MULTIPLIER + more) * MULTIPLIER;
        return (mixed ^ (mixed >>> Integer.SIZE)) * MULTIPLIER;
    }
}
