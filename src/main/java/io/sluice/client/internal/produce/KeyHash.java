package io.sluice.client.internal.produce;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Maps a key to a queue. Applications rely on the mapping for order, so it never changes. */
public final class KeyHash {
    private KeyHash() {}

    public static int queueOf(String key, int queueCount) {
        return Integer.remainderUnsigned(murmur3(key.getBytes(UTF_8)), queueCount);
    }

    /** MurmurHash3, x86, 32 bits, with the seed 0. */
    static int murmur3(byte[] data) {
        int hash = 0;
        int whole = data.length & ~3;
        for (int at = 0; at < whole; at += 4) {
            hash = Integer.rotateLeft(hash ^ scramble(littleEndian(data, at, at + 4)), 13) * 5 + 0xE6546B64;
        }
        hash ^= scramble(littleEndian(data, whole, data.length)) ^ data.length;
        hash = (hash ^ (hash >>> 16)) * 0x85EBCA6B;
        hash = (hash ^ (hash >>> 13)) * 0xC2B2AE35;
        return hash ^ (hash >>> 16);
    }

    private static int scramble(int block) {
        return Integer.rotateLeft(block * 0xCC9E2D51, 15) * 0x1B873593;
    }

    private static int littleEndian(byte[] data, int from, int to) {
        int block = 0;
        for (int at = to - 1; at >= from; at--) {
            block = (block << 8) | (data[at] & 0xFF);
        }
        return block;
    }
}
