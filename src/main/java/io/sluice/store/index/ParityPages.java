package io.sluice.store.index;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/**
 * {@link Pages} in groups of up to 15, each led by their XOR, so that one damaged page in a group costs nothing. An
 * archived index needs that, since the segments that it was built from are gone.
 */
final class ParityPages {
    static final int GROUP_BYTES = 16 * Pages.PAGE_BYTES;
    private static final int PER_GROUP = GROUP_BYTES / Pages.PAGE_BYTES - 1;

    private ParityPages() {}

    /** The size of that many pages, with their parity. */
    static long bytesOf(int pages) {
        return (long) Pages.PAGE_BYTES * (pages + (pages + PER_GROUP - 1) / PER_GROUP);
    }

    static byte[] protect(List<byte[]> pages) {
        ByteBuffer all = ByteBuffer.allocate(Math.toIntExact(bytesOf(pages.size())));
        for (int from = 0; from < pages.size(); from += PER_GROUP) {
            List<byte[]> group = pages.subList(from, Math.min(from + PER_GROUP, pages.size()));
            byte[] parity = new byte[Pages.PAGE_BYTES];
            group.forEach(page -> xor(parity, page, 0));
            all.put(parity);
            group.forEach(all::put);
        }
        return all.array();
    }

    static Pages open(ArchiveIndex.Source source, int salt) {
        return new Pages(
                (into, fileOffset) -> into.put(read(source, (int) (fileOffset / Pages.PAGE_BYTES), salt)), salt);
    }

    private static byte[] read(ArchiveIndex.Source source, int number, int salt) throws IOException {
        long groupAt = (long) (number / PER_GROUP) * GROUP_BYTES;
        byte[] group = source.read(groupAt, GROUP_BYTES);
        int at = (1 + number % PER_GROUP) * Pages.PAGE_BYTES;
        if (group.length < at + Pages.PAGE_BYTES) {
            throw new DamagedPageException(number);
        }
        byte[] page = Arrays.copyOfRange(group, at, at + Pages.PAGE_BYTES);
        if (Pages.isWhole(page, number, salt)) {
            return page;
        }
        // The header that says where the last group ends may be the damaged page, so each end is tried.
        Arrays.fill(page, (byte) 0);
        for (int other = 0; other + Pages.PAGE_BYTES <= group.length; other += Pages.PAGE_BYTES) {
            if (other != at) {
                xor(page, group, other);
            }
            if (other >= at && Pages.isWhole(page, number, salt)) {
                source.onRepaired(groupAt + at, Pages.PAGE_BYTES);
                return page;
            }
        }
        throw new DamagedPageException(number);
    }

    private static void xor(byte[] into, byte[] from, int at) {
        for (int i = 0; i < into.length; i++) {
            into[i] ^= from[at + i];
        }
    }
}
