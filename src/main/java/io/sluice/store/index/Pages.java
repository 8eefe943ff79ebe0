package io.sluice.store.index;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.Function;
import java.util.zip.CRC32C;

/**
 * A file of 4 KiB pages, each ending in a checksum, so that a lookup checks what it reads and no more. A table is rows
 * of one size on consecutive pages; no row spans two. It holds one page, and is for one thread.
 */
final class Pages {
    static final int PAGE_BYTES = 4096;
    private static final int CRC_AT = PAGE_BYTES - Integer.BYTES;

    /** Moves a page from or to that place. */
    interface Transfer {
        void run(ByteBuffer page, long fileOffset) throws IOException;
    }

    private final Transfer file;
    private final int salt;
    private ByteBuffer page = ByteBuffer.allocate(PAGE_BYTES);
    private int number = -1;

    /**
     * For reading or for writing. The salt is mixed into each checksum, with the page's number, so that a misplaced
     * page does not pass.
     */
    Pages(Transfer file, int salt) {
        this.file = file;
        this.salt = salt;
    }

    static boolean isWhole(byte[] page, int number, int salt) {
        return ByteBuffer.wrap(page).getInt(CRC_AT) == checksum(page, number, salt);
    }

    static int pagesFor(int rows, int rowBytes) {
        int perPage = CRC_AT / rowBytes;
        return (rows + perPage - 1) / perPage;
    }

    <T> Rows<T> table(int firstPage, int rows, int rowBytes, Function<ByteBuffer, T> decoder) {
        int perPage = CRC_AT / rowBytes;
        return new Rows<>(
                rows, row -> decoder.apply(read(firstPage + row / perPage).position(row % perPage * rowBytes)));
    }

    ByteBuffer read(int wanted) throws IOException {
        if (number != wanted) {
            number = -1;
            file.run(page.clear(), (long) wanted * PAGE_BYTES);
            if (page.hasRemaining() || !isWhole(page.array(), wanted, salt)) {
                throw new DamagedPageException(wanted);
            }
            number = wanted;
        }
        return page.clear();
    }

    /** Where to put the next row of the table that is being written. */
    ByteBuffer append(int rowBytes) throws IOException {
        if (page.position() + rowBytes > CRC_AT) {
            endTable();
        }
        return page;
    }

    /** Writes the page that has been begun, if any, so that the next row starts a new one. */
    void endTable() throws IOException {
        if (page.position() > 0) {
            number++;
            page.putInt(CRC_AT, checksum(page.array(), number, salt));
            file.run(page.clear(), (long) number * PAGE_BYTES);
            page = ByteBuffer.allocate(PAGE_BYTES);
        }
    }

    private static int checksum(byte[] page, int pageNumber, int salt) {
        CRC32C crc = new CRC32C();
        crc.update(page, 0, CRC_AT);
        return (int) crc.getValue() ^ salt ^ pageNumber;
    }
}
