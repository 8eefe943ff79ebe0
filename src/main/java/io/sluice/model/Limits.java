package io.sluice.model;

/** The bounds that clients and brokers must agree on. */
public final class Limits {
    /** RocketMQ's clients drop a connection on a larger frame. */
    public static final int MAX_FRAME_BYTES = 16 << 20;

    /** The most that a batch may take, compressed or not. It leaves room in a frame for the headers around it. */
    public static final int MAX_BATCH_BYTES = MAX_FRAME_BYTES - (256 << 10);

    /** The highest value of the {@code maxMessageSize} setting. */
    public static final int MAX_BODY_BYTES = 15 << 20;

    public static final int MAX_BATCH_MESSAGES = 100_000;

    /**
     * A message's id, tag, key and properties together, in UTF-8, with two more bytes for each property. With the
     * names of the first three, they then fit the 32,767 bytes that RocketMQ's clients can read.
     */
    public static final int MAX_ATTRIBUTE_BYTES = 32_745;

    public static final int MAX_TOPIC_NAME_LENGTH = 127;
    public static final int MAX_GROUP_NAME_LENGTH = 255;
    public static final int MAX_CLIENT_ID_LENGTH = 255;
    public static final int MAX_QUEUES_PER_BROKER = 10_000;

    /** The most batches that a producer may have unanswered in one queue. */
    public static final int MAX_UNANSWERED_BATCHES = 16;

    /** The longest that a producer may go on retrying a send. Brokers remember its sequence for longer. */
    public static final long MAX_SEND_TIMEOUT_MS = 10 * 60_000;

    /** How far ahead a message may be due: a year. */
    public static final long MAX_DELAY_MS = 366 * 86_400_000L;

    /** The longest lease of a message. */
    public static final long MAX_LEASE_MS = 12 * 3_600_000L;

    private Limits() {}
}
