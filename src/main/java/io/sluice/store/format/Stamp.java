package io.sluice.store.format;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.sluice.store.disk.Disk;
import io.sluice.store.disk.DiskFile;
import io.sluice.wire.Bytes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A directory's identity file, with its format and its owner. Nothing else can be read without it, so it holds two
 * copies, each in a block of its own:
 *
 * <pre>
 * 0                     4        8        12               16
 * | CRC32C of the block | "SLCE" | format | content length | content | zeros, to 4096 |
 * </pre>
 */
public final class Stamp {
    public static final String FILE_NAME = "identity";

    private static final int FORMAT = 1;
    private static final int MAGIC = 0x534C4345;
    private static final int BLOCK_BYTES = 4096;
    private static final int FORMAT_AT = 8;
    private static final int LENGTH_AT = 12;
    private static final int CONTENT_AT = 16;

    private Stamp() {}

    public static void write(Disk disk, Path directory, byte[] content) throws IOException {
        ByteBuf block = Unpooled.wrappedBuffer(new byte[BLOCK_BYTES]).clear();
        block.writeInt(0).writeInt(MAGIC).writeInt(FORMAT).writeInt(content.length);
        block.writeBytes(content).setInt(0, checksum(block));
        disk.replace(directory.resolve(FILE_NAME), file -> {
            file.write(ByteBuffer.wrap(block.array()), 0);
            file.write(ByteBuffer.wrap(block.array()), BLOCK_BYTES);
        });
    }

    /** Returns the content, or null if the directory has no stamp. */
    public static byte @Nullable [] read(Disk disk, Path directory, Consumer<Damage> damage) throws IOException {
        Path path = directory.resolve(FILE_NAME);
        byte[] bytes = new byte[2 * BLOCK_BYTES];
        try (DiskFile file = disk.openToRead(path)) {
            file.read(ByteBuffer.wrap(bytes), 0);
        } catch (NoSuchFileException e) {
            return null;
        }
        ByteBuf first = Unpooled.wrappedBuffer(bytes, 0, BLOCK_BYTES);
        ByteBuf second = Unpooled.wrappedBuffer(bytes, BLOCK_BYTES, BLOCK_BYTES);
        ByteBuf good = isValid(first) ? first : second;
        if (!isValid(good)) {
            throw new UnreadableDataException(path + " is damaged, or is not Sluice's. Restore it from a backup.");
        }
        if (good.getInt(FORMAT_AT) != FORMAT) {
            throw UnreadableDataException.newer(directory + " has format " + good.getInt(FORMAT_AT));
        }
        if (!first.equals(second)) {
            long at = isValid(first) ? BLOCK_BYTES : 0;
            damage.accept(new Damage(Damage.Kind.REDUNDANT, path, at, BLOCK_BYTES, "Their other copy is whole."));
        }
        return ByteBufUtil.getBytes(good, CONTENT_AT, good.getInt(LENGTH_AT));
    }

    private static boolean isValid(ByteBuf block) {
        return block.getInt(Integer.BYTES) == MAGIC && block.getInt(0) == checksum(block);
    }

    private static int checksum(ByteBuf block) {
        return Bytes.crc32c(block, Integer.BYTES, BLOCK_BYTES - Integer.BYTES);
    }
}
