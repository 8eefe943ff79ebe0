package io.sluice.wire.batch;

import java.io.IOException;
import java.io.InputStream;

/** The calls to zstd. The library may be in another class loader, so only the JDK's types appear. */
public interface ZstdCodec {
    byte[] compress(byte[] plain, int level);

    InputStream expanding(InputStream compressed, int maxWindowLog) throws IOException;
}
