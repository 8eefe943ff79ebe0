package io.sluice.protocol.remoting.codec;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.sluice.model.Attributes;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** RocketMQ's properties, {@code name U+0001 value U+0002} repeated, in which it also keeps the id, tag and keys. */
public final class RemotingProperties {
    private static final char NAME_END = '\1';
    private static final char VALUE_END = '\2';
    private static final String ID = "UNIQ_KEY";
    private static final String TAG = "TAGS";
    private static final String KEYS = "KEYS";

    /**
     * Says whether RocketMQ waits for the disk, which here only {@code flushDiskType} decides. Its default is not
     * stored.
     */
    private static final String WAIT = "WAIT";

    private RemotingProperties() {}

    /** The properties are in a map that the caller may change. */
    static Attributes parse(String text, long bornTimeMs, int flag, int attempts) {
        String id = "";
        String tag = null;
        String keys = null;
        Map<String, String> others = new LinkedHashMap<>();
        int split = -1;
        for (int start = 0, end; start < text.length(); start = end + 1) {
            end = endOf(text, VALUE_END, start);
            // It is searched for again only once it is behind us, so text without any is not scanned over and over.
            split = split < start ? endOf(text, NAME_END, start) : split;
            if (split == start || split >= end - 1) {
                continue; // RocketMQ, too, drops a property with no name or no value
            }
            String name = text.substring(start, split);
            String value = text.substring(split + 1, end);
            switch (name) {
                case ID -> id = value;
                case TAG -> tag = value;
                case KEYS -> keys = value;
                case WAIT -> {
                    if (!value.equals("true")) {
                        others.put(name, value);
                    }
                }
                default -> others.put(name, value);
            }
        }
        return new Attributes(id, bornTimeMs, tag, keys, others, flag, attempts);
    }

    /** A later one wins over one with the same name: the id, tag and keys, and then {@code more}. */
    static void write(Attributes attributes, Map<String, String> more, ByteBuf out) {
        attributes.properties().forEach((name, value) -> write(name, value, out));
        write(ID, attributes.id(), out);
        write(TAG, attributes.tag(), out);
        write(KEYS, attributes.key(), out);
        more.forEach((name, value) -> write(name, value, out));
    }

    /** Whether a client could read them, whose length is a signed 16-bit number. */
    public static boolean fit(Attributes attributes, Map<String, String> more) {
        ByteBuf written = Unpooled.buffer();
        write(attributes, more, written);
        return written.readableBytes() <= Short.MAX_VALUE;
    }

    static SluiceException unsupported(String kind) {
        return ErrorCode.UNSUPPORTED.exception("Sluice does not support " + kind + " messages.");
    }

    static void write(String name, @Nullable String value, ByteBuf out) {
        if (value != null && !value.isEmpty()) {
            ByteBufUtil.writeUtf8(out, name);
            ByteBufUtil.writeUtf8(out.writeByte(NAME_END), value);
            out.writeByte(VALUE_END);
        }
    }

    private static int endOf(String text, char mark, int from) {
        int at = text.indexOf(mark, from);
        return at < 0 ? text.length() : at;
    }
}
