package io.sluice.wire.batch;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.IOException;
import java.io.InputStream;

/**
 * The only class that uses zstd-jni. That library cannot be relocated, because its native code has its class names.
 * The shaded client therefore holds both in a nested jar, and this class is loaded by its name.
 */
public final class JniZstdCodec implements ZstdCodec {
    @Override
    public byte[] compress(byte[] plain, int level) {
        return Zstd.compress(plain, level);
    }

    @Override
    public InputStream expanding(InputStream compressed, int maxWindowLog) throws IOException {
        return new ZstdInputStreamNoFinalizer(compressed).setLongMax(maxWindowLog);
    }
}
