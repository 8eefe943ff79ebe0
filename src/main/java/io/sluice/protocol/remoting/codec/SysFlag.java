package io.sluice.protocol.remoting.codec;

import io.sluice.model.Compression;
import io.sluice.model.ErrorCode;

/** The bits of a message's {@code sysFlag}. */
public final class SysFlag {
    static final int TRANSACTION_PREPARED = 4;
    public static final int TRANSACTION_COMMITTED = 8;
    public static final int TRANSACTION_ROLLED_BACK = 12;
    static final int BORN_HOST_IPV6 = 16;
    static final int STORE_HOST_IPV6 = 32;

    private static final int COMPRESSED = 1;
    private static final int CODEC_SHIFT = 8;
    private static final int CODEC_MASK = 7;
    private static final int LZ4 = 1;
    private static final int ZSTD = 2;
    private static final int ZLIB = 3;

    private SysFlag() {}

    static Compression compression(int sysFlag) {
        if ((sysFlag & COMPRESSED) == 0) {
            return Compression.NONE;
        }
        int codec = (sysFlag >> CODEC_SHIFT) & CODEC_MASK;
        return switch (codec) {
            case LZ4 -> Compression.LZ4;
            case ZSTD -> Compression.ZSTD;
            case 0, ZLIB -> Compression.ZLIB; // older clients name no codec
            default -> throw ErrorCode.INVALID_MESSAGE.exception("There is no compression type " + codec + ".");
        };
    }

    static int of(Compression compression) {
        return switch (compression) {
            case NONE -> 0;
            case LZ4 -> COMPRESSED | (LZ4 << CODEC_SHIFT);
            case ZSTD -> COMPRESSED | (ZSTD << CODEC_SHIFT);
            case ZLIB -> COMPRESSED | (ZLIB << CODEC_SHIFT);
        };
    }
}
