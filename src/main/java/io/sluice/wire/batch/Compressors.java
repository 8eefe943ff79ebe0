package io.sluice.wire.batch;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufInputStream;
import io.sluice.isolation.NestedJar;
import io.sluice.model.Compression;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import net.jpountz.lz4.LZ4FrameInputStream;
import net.jpountz.lz4.LZ4FrameOutputStream;

/** Compresses and expands bodies. */
public final class Compressors {
    private static final int ZSTD_LEVEL = 3;

    /** 32 MiB covers the largest batch, and keeps a frame's own header from asking for more memory. */
    private static final int ZSTD_MAX_WINDOW_LOG = 25;

    private static final int SCRATCH_BYTES = 8192;

    private Compressors() {}

    public static byte[] compress(Compression compression, byte[] plain) {
        return switch (compression) {
            case NONE -> plain;
            case ZSTD -> Zstd.CODEC.compress(plain, ZSTD_LEVEL);
            case LZ4, ZLIB -> compressByStream(compression, plain);
        };
    }

    /** Throws {@code DAMAGED} if the bytes are not in that format, or hold more than {@code maxBytes}. */
    public static byte[] expand(Compression compression, ByteBuf compressed, int maxBytes) {
        return read(compression, compressed, maxBytes, in -> in.readNBytes(maxBytes));
    }

    /** Throws as {@link #expand} would, without keeping what it expands. */
    public static void verify(Compression compression, ByteBuf compressed, int maxBytes) {
        read(compression, compressed, maxBytes, in -> {
            byte[] scratch = new byte[SCRATCH_BYTES];
            int left = maxBytes;
            for (int read = 1; left > 0 && read > 0; left -= read) {
                read = in.readNBytes(scratch, 0, Math.min(left, scratch.length));
            }
            return left;
        });
    }

    /** Explains an error from a compression library that did not load, or is too old. */
    public static SluiceException unusable(LinkageError cause) {
        return ErrorCode.INTERNAL.exception("""
                A compression library cannot be used (%s). If the class path has an older copy of it, as RocketMQ's \
                gRPC client has, add <classifier>shaded</classifier> to the dependency on io.sluice:sluice.\
                """.formatted(cause), cause);
    }

    /** A class of its own, so that zstd is loaded only when it is used. */
    private static final class Zstd {
        static final ZstdCodec CODEC =
                NestedJar.instantiate(ZstdCodec.class, "zstd.jar", "io.sluice.wire.batch.JniZstdCodec");
    }

    private interface StreamReader<T> {
        T read(InputStream in) throws IOException;
    }

    private static <T> T read(Compression compression, ByteBuf compressed, int maxBytes, StreamReader<T> reader) {
        try (InputStream in = expanding(compression, new ByteBufInputStream(compressed.duplicate()))) {
            T result = reader.read(in);
            if (in.read() >= 0) {
                throw new IOException("it expands to over " + maxBytes + " bytes");
            }
            return result;
        } catch (IOException | RuntimeException e) {
            throw ErrorCode.DAMAGED.exception(
                    "The producer's " + compression + " data cannot be read: " + e.getMessage(), e);
        }
    }

    private static byte[] compressByStream(Compression compression, byte[] plain) {
        ByteArrayOutputStream compressed = new ByteArrayOutputStream(plain.length / 2 + 64);
        try (OutputStream out = compression == Compression.LZ4
                ? new LZ4FrameOutputStream(compressed, LZ4FrameOutputStream.BLOCKSIZE.SIZE_64KB)
                : new DeflaterOutputStream(compressed)) {
            out.write(plain);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return compressed.toByteArray();
    }

    private static InputStream expanding(Compression compression, InputStream in) throws IOException {
        return switch (compression) {
            case NONE -> in;
            case LZ4 -> new LZ4FrameInputStream(in);
            case ZSTD -> Zstd.CODEC.expanding(in, ZSTD_MAX_WINDOW_LOG);
            case ZLIB -> new InflaterInputStream(in);
        };
    }
}
