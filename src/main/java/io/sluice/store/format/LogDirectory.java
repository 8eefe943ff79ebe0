package io.sluice.store.format;

import io.netty.buffer.Unpooled;
import io.sluice.store.disk.Disk;
import io.sluice.store.disk.DiskFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The files of one log. Each segment is named after the position of its first byte, and holds records and nothing else.
 *
 * @param salt mixed into the checksum of every header; kept in the directory's {@link Stamp}
 * @param damage is told of all damage found in these files
 * @param copies from which damage is repaired; asked each time that some is found
 */
public record LogDirectory(Disk disk, Path path, int salt, Consumer<Damage> damage, Supplier<List<OtherCopy>> copies) {
    private static final int NAME_DIGITS = 20;
    private static final String RESTORED = "restored";
    private static final Pattern SEGMENT_NAME = Pattern.compile("0\\d{19}\\.log");

    public static LogDirectory openOrCreate(Disk disk, Path path, Consumer<Damage> damage) throws IOException {
        disk.createDirectory(path);
        List<String> names = disk.list(path);
        if (!names.contains(Stamp.FILE_NAME) && names.stream().allMatch(name -> name.startsWith(Stamp.FILE_NAME))) {
            byte[] salt = new byte[Integer.BYTES];
            new SecureRandom().nextBytes(salt);
            Stamp.write(disk, path, salt);
        }
        // An earlier process may have died between naming a file and syncing the name.
        disk.syncDirectory(path);
        return open(disk, path, damage);
    }

    /** Changes nothing on the disk. */
    public static LogDirectory open(Disk disk, Path path, Consumer<Damage> damage) throws IOException {
        byte[] salt = Stamp.read(disk, path, damage);
        if (salt == null) {
            throw new UnreadableDataException(
                    path + " is not a Sluice log: it has no file named " + Stamp.FILE_NAME + ".");
        }
        return new LogDirectory(disk, path, ByteBuffer.wrap(salt).getInt(), damage, List::of);
    }

    public LogDirectory repairedFrom(Supplier<List<OtherCopy>> others) {
        return new LogDirectory(disk, path, salt, damage, others);
    }

    /** As in {@link OtherCopy#read}. Nothing is checked. */
    public byte[] read(long base, long position, int length) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(length);
        try (DiskFile file = disk.openToRead(segmentFile(base))) {
            file.read(bytes, position - base);
        }
        return Arrays.copyOf(bytes.array(), bytes.position());
    }

    /** The header of a segment's first record, without its payload; null if it is damaged. */
    public @Nullable LogRecord firstHeader(long base) throws IOException {
        return headerAt(base, base);
    }

    /** Where a full disk had the rest of that segment cut off; {@link Long#MAX_VALUE} if it did not. */
    public long cutPosition(long base) throws IOException {
        long position;
        try (DiskFile file = disk.openToRead(segmentFile(base))) {
            position = base + Math.max(0, file.size() - LogRecord.HEADER_BYTES);
        }
        LogRecord last = headerAt(base, position);
        return last != null && last.isCut() ? position : Long.MAX_VALUE;
    }

    private @Nullable LogRecord headerAt(long base, long position) throws IOException {
        byte[] bytes = Arrays.copyOf(read(base, position, LogRecord.HEADER_BYTES), LogRecord.HEADER_BYTES);
        LogRecord header = new LogRecord(Unpooled.wrappedBuffer(bytes), 0);
        return header.hasValidHeader(position, salt) ? header : null;
    }

    /** The first position of each segment, in order. */
    public List<Long> bases() throws IOException {
        return disk.list(path).stream()
                .filter(SEGMENT_NAME.asMatchPredicate())
                .map(name -> Long.parseLong(name.substring(0, NAME_DIGITS)))
                .toList();
    }

    public Path segmentFile(long base) {
        return file(base, ".log");
    }

    public Path indexFile(long base) {
        return file(base, ".index");
    }

    /** Where a torn tail that began at this position is kept, for whoever wants to look at it. */
    public Path tornFile(long position) {
        return file(position, ".torn");
    }

    /** Says that this is a backup's copy of a log, whose original may go on using the archive. */
    public void markRestored() throws IOException {
        disk.replace(path.resolve(RESTORED), new byte[0]);
    }

    public boolean isRestored() throws IOException {
        return disk.list(path).contains(RESTORED);
    }

    public void forgetRestore() throws IOException {
        disk.delete(path.resolve(RESTORED));
        disk.syncDirectory(path);
    }

    /** Deletes everything that is named after a position below this one, and what a crash left half written. */
    public void deleteBefore(long position) throws IOException {
        String limit = file(position, "").getFileName().toString();
        for (String name : disk.list(path)) {
            if (name.startsWith("0") && name.compareTo(limit) < 0) {
                if (SEGMENT_NAME.matcher(name).matches()) {
                    // Otherwise a power cut could bring an older segment back without this one, and leave a hole.
                    disk.syncDirectory(path);
                }
                disk.delete(path.resolve(name));
            }
        }
        disk.syncDirectory(path);
    }

    private Path file(long position, String suffix) {
        String digits = Long.toString(position);
        return path.resolve("0".repeat(NAME_DIGITS - digits.length()) + digits + suffix);
    }
}
