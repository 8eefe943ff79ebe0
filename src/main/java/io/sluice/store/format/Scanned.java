package io.sluice.store.format;

import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A range of a segment: one record, or bytes in which none could be found. It is valid until the scanner moves on.
 *
 * @param header null if there is no valid header; its payload may be used only if the range is intact
 */
public record Scanned(
        Path file,
        long base,
        long position,
        long end,
        @Nullable LogRecord header,
        boolean intact) {

    public static final String DELAYED = "a delayed message or a retry, which will not be delivered";
    public static final String HALF_MESSAGE = "the message of a transaction, which can no longer be committed";

    /** Whether this has a valid header of that type, whatever the state of its payload. */
    public boolean is(RecordType type) throws IOException {
        return header != null && header.type() == type;
    }

    /** Describes a range of the commit log that had been synced and is not intact. */
    public Damage asDamage() throws IOException {
        if (header == null) {
            return asDamage(Damage.Kind.LOST, "Their content is unknown, and consumers skip it.");
        }
        return switch (header.type()) {
            case BATCH -> asDamage(Damage.Kind.LOST, lostBatch(header.queue(), header.firstOffset(), header.count()));
            case TIMER -> asDamage(Damage.Kind.LOST, "They held " + DELAYED + ".");
            case PREPARED -> asDamage(Damage.Kind.LOST, "They held " + HALF_MESSAGE + ".");
            case KEPT -> asDamage(Damage.Kind.LOST, "They held a dead letter.");
            case SNAPSHOT -> asDamage(Damage.Kind.REDUNDANT, "They held a snapshot, and recovery uses an earlier one.");
            default -> asDamage(Damage.Kind.LOST, "They held no messages, but a record of type " + header.type() + ".");
        };
    }

    public Damage asDamage(Damage.Kind kind, String consequence) {
        return new Damage(kind, file, position - base, end - position, consequence);
    }

    public static String lostBatch(QueueKey queue, long firstOffset, int count) {
        return "They held offsets %s to %s in %s. Consumers skip those."
                .formatted(firstOffset, firstOffset + count - 1, queue);
    }
}
