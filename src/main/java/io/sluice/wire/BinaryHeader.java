package io.sluice.wire;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.util.stream.IntStream;

/**
 * A frame's header in the binary encoding. Each field is a 16-bit length, a name, a 32-bit length and a value.
 *
 * <pre>
 * 0      2          3         5        9       13
 * | code | language | version | opaque | flags | i32 length, remark | i32 length, fields |
 * </pre>
 */
final class BinaryHeader {
    private static final int FIXED_BYTES = 13;
    private static final int JAVA = 0;

    /** Nearly every name in a send, and half of the values, is one character. */
    private static final String[] ONE_CHARACTER = IntStream.range(0, 128)
            .mapToObj(c -> Character.toString(c).intern())
            .toArray(String[]::new);

    private BinaryHeader() {}

    static Frame read(ByteBuf header, ByteBuf body) {
        Bytes.checkLength(header, FIXED_BYTES);
        int code = header.readShort();
        int version = header.skipBytes(1).readShort();
        int opaque = header.readInt();
        Frame.Kind kind = Frame.Kind.ofFlags(header.readInt());
        String remark = readText(header, readInt(header));
        int end = Bytes.checkLength(header, readInt(header)) + header.readerIndex();
        header.writerIndex(end);
        Fields fields = new Fields();
        while (header.isReadable()) {
            Bytes.checkLength(header, Short.BYTES);
            String name = readText(header, header.readShort());
            fields.put(name, readText(header, readInt(header)));
        }
        return new Frame(
                Frame.Encoding.BINARY, kind, code, version, opaque, remark.isEmpty() ? null : remark, fields, body);
    }

    static void write(Frame frame, ByteBuf out) {
        out.writeShort(frame.code()).writeByte(JAVA).writeShort(frame.version());
        out.writeInt(frame.opaque()).writeInt(frame.kind().flags());
        writeValue(out, frame.remark() == null ? "" : frame.remark());
        int lengthAt = out.writerIndex();
        out.writeInt(0);
        Fields fields = frame.fields();
        for (int i = 0; i < fields.size(); i++) {
            int nameAt = out.writerIndex();
            out.setShort(nameAt, ByteBufUtil.writeUtf8(out.writeShort(0), fields.name(i)));
            writeValue(out, fields.value(i));
        }
        out.setInt(lengthAt, out.writerIndex() - lengthAt - Integer.BYTES);
    }

    private static void writeValue(ByteBuf out, String text) {
        int lengthAt = out.writerIndex();
        out.setInt(lengthAt, ByteBufUtil.writeUtf8(out.writeInt(0), text));
    }

    private static int readInt(ByteBuf in) {
        Bytes.checkLength(in, Integer.BYTES);
        return in.readInt();
    }

    private static String readText(ByteBuf in, int length) {
        if (length == 1 && in.isReadable() && in.getByte(in.readerIndex()) >= 0) {
            return ONE_CHARACTER[in.readByte()];
        }
        return Bytes.readText(in, length);
    }
}
