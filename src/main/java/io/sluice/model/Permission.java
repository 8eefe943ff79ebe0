package io.sluice.model;

/** What clients may do with a topic's queues. Operators know it by RocketMQ's bits: 4 read, 2 write. */
public enum Permission {
    NONE(0),
    WRITE(2),
    READ(4),
    READ_WRITE(6);

    private static final int ALL_BITS = 7;

    private final int bits;

    Permission(int bits) {
        this.bits = bits;
    }

    /** Bit 1, with which RocketMQ marks a template, is accepted and dropped: only {@code TBW102} is a template. */
    public static Permission ofBits(int bits) {
        for (Permission permission : values()) {
            if (permission.bits == (bits & ~1)) {
                return permission;
            }
        }
        throw ErrorCode.INVALID_REQUEST.exception(
                "perm is %s. It must be 2 (write), 4 (read) or 6 (both), and is never over %s."
                        .formatted(bits, ALL_BITS));
    }

    public int bits() {
        return bits;
    }

    public boolean canRead() {
        return (bits & READ.bits) != 0;
    }

    public boolean canWrite() {
        return (bits & WRITE.bits) != 0;
    }
}
