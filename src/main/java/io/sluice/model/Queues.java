package io.sluice.model;

/**
 * A topic's queues on one broker, numbered from 0. Producers may use the first {@code writeQueues} and consumers the
 * first {@code readQueues}, so that a queue can stop taking messages before it stops being read. A queue that
 * takes messages can always be read: {@code readQueues} is raised to {@code writeQueues}.
 */
public record Queues(int readQueues, int writeQueues, Permission permission) {
    public Queues {
        checkCount("readQueues", readQueues);
        checkCount("writeQueues", writeQueues);
        readQueues = Math.max(readQueues, writeQueues);
    }

    /** This many queues, for both reading and writing. */
    public static Queues of(int count) {
        return new Queues(count, count, Permission.READ_WRITE);
    }

    /** How many queues exist, whatever may be done with them. */
    public int count() {
        return readQueues;
    }

    public int readable() {
        return permission.canRead() ? readQueues : 0;
    }

    public int writable() {
        return permission.canWrite() ? writeQueues : 0;
    }

    @Override
    public String toString() {
        return "%s read and %s write queues, perm %s".formatted(readQueues, writeQueues, permission.bits());
    }

    /** Throws {@code INVALID_REQUEST} unless a topic may have this many queues on a broker. */
    public static void checkCount(String what, int count) {
        if (count < 1 || count > Limits.MAX_QUEUES_PER_BROKER) {
            throw ErrorCode.INVALID_REQUEST.exception("%s is %s. A topic has 1 to %s queues on a broker."
                    .formatted(what, count, Limits.MAX_QUEUES_PER_BROKER));
        }
    }
}
