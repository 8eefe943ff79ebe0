package io.sluice.wire.frame;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.sluice.wire.Bytes;
import io.sluice.wire.Language;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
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

    /** Nearly every name in a send, and half of the values, is one character. */
    private static final String[] ONE_CHARACTER = IntStream.range(0, 128)
            .mapToObj(c -> Character.toString(c).intern())
            .toArray(String[]::new);

    private BinaryHeader() {}

    /** From a copy on the heap, because a send has some fifty parts and each read of pooled memory is checked. */
    static Frame read(ByteBuf header, ByteBuf body) {
        try {
            return read(ByteBuffer.wrap(ByteBufUtil.getBytes(header)), body);
        } catch (BufferUnderflowException e) {
            throw Bytes.malformed("a header ends early");
        }
    }

    private static Frame read(ByteBuffer header, ByteBuf body) {
        int code = header.getShort();
        Language language = Language.numbered(header.get());
        int version = header.getShort();
        int opaque = header.getInt();
        Frame.Kind kind = Frame.Kind.ofFlags(header.getInt());
        String remark = readText(header, header.getInt());
        header.limit(checkLength(header, header.getInt()) + header.position());
        Fields fields = new Fields();
        while (header.hasRemaining()) {
            String name = readText(header, header.getShort());
            fields.put(name, readText(header, header.getInt()));
        }
        return new Frame(
                Frame.Encoding.BINARY,
                kind,
                code,
                version,
                opaque,
                remark.isEmpty() ? null : remark,
                fields,
                body,
                language);
    }

    static void write(Frame frame, ByteBuf out) {
        out.writeShort(frame.code()).writeByte(frame.language().number()).writeShort(frame.version());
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

    private static String readText(ByteBuffer in, int length) {
        byte[] bytes = in.array();
        int at = in.arrayOffset() + in.position();
        in.position(in.position() + checkLength(in, length));
        return length == 1 && bytes[at] >= 0 ? ONE_CHARACTER[bytes[at]] : new String(bytes, at, length, UTF_8);
    }

    private static int checkLength(ByteBuffer in, int length) {
        if (length < 0 || length > in.remaining()) {
            throw new BufferUnderflowException();
        }
        return length;
    }
}
