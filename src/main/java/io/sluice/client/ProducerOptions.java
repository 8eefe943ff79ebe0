package io.sluice.client;

import io.sluice.client.internal.produce.ProducerSettings;
import io.sluice.model.Compression;
import io.sluice.model.Limits;
import io.smallrye.common.annotation.CheckReturnValue;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * How a producer sends. It is immutable: each method returns a changed copy, and throws at once if its argument is out
 * of range. In the sizes, a message counts as its body, key, tag and properties, and 200 bytes more.
 *
 * <pre>{@code ProducerOptions.defaults().compression(Compression.ZSTD).sendTimeout(Duration.ofSeconds(5))}</pre>
 */
public final class ProducerOptions {
    private static final int MIN_BYTES = 1 << 10;
    private static final int MAX_BATCH_BYTES = 8 << 20;
    private static final long MAX_MEMORY_BYTES = 1L << 40;

    private static final ProducerOptions DEFAULTS = new ProducerOptions(new ProducerSettings(
            Compression.NONE, 30_000, 256 << 10, 32 << 20, Runtime.getRuntime().maxMemory() / 4, 0));

    private final ProducerSettings now;

    private ProducerOptions(ProducerSettings settings) {
        this.now = settings;
    }

    public static ProducerOptions defaults() {
        return DEFAULTS;
    }

    /**
     * How the bodies of a batch are compressed together, on threads of the client's own. Consumers need no setting.
     * {@code NONE} by default.
     */
    @CheckReturnValue
    public ProducerOptions compression(Compression compression) {
        return with(next -> next.compression = Objects.requireNonNull(compression, "compression"));
    }

    /** How long a send may take, with all its waiting and retries. 1 ms to 10 minutes; 30 s by default. */
    @CheckReturnValue
    public ProducerOptions sendTimeout(Duration timeout) {
        long ms = Preconditions.millis("sendTimeout", timeout, 1, Limits.MAX_SEND_TIMEOUT_MS);
        return with(next -> next.sendTimeoutMs = ms);
    }

    /** The most bytes in a batch; a larger message goes alone. 1 KiB to 8 MiB; 256 KiB by default. */
    @CheckReturnValue
    public ProducerOptions batchBytes(int bytes) {
        Preconditions.range("batchBytes", bytes, MIN_BYTES, MAX_BATCH_BYTES);
        return with(next -> next.batchBytes = bytes);
    }

    /** The most bytes that are being sent at once. Further sends wait, in order. At least 1 KiB; 32 MiB by default. */
    @CheckReturnValue
    public ProducerOptions bufferBytes(long bytes) {
        Preconditions.range("bufferBytes", bytes, MIN_BYTES, MAX_MEMORY_BYTES);
        return with(next -> next.bufferBytes = bytes);
    }

    /**
     * The most bytes that may wait for the buffer. Further sends fail at once, with {@code LIMIT_REACHED}. By default,
     * a quarter of the JVM's largest heap.
     */
    @CheckReturnValue
    public ProducerOptions waitingBytes(long bytes) {
        Preconditions.range("waitingBytes", bytes, 0, MAX_MEMORY_BYTES);
        return with(next -> next.waitingBytes = bytes);
    }

    /** How many queues to ask for on each broker when a send creates its topic. By default 0: the template decides. */
    @CheckReturnValue
    public ProducerOptions queuesOnCreation(int queues) {
        Preconditions.range("queuesOnCreation", queues, 0, Limits.MAX_QUEUES_PER_BROKER);
        return with(next -> next.queuesOnCreation = queues);
    }

    @Override
    public String toString() {
        return now.toString();
    }

    ProducerSettings settings() {
        return now;
    }

    private ProducerOptions with(Consumer<Draft> change) {
        Draft next = new Draft();
        change.accept(next);
        return new ProducerOptions(new ProducerSettings(
                next.compression,
                next.sendTimeoutMs,
                next.batchBytes,
                next.bufferBytes,
                next.waitingBytes,
                next.queuesOnCreation));
    }

    /** The values of a copy, which begin as these are. */
    private final class Draft {
        Compression compression = now.compression();
        long sendTimeoutMs = now.sendTimeoutMs();
        int batchBytes = now.batchBytes();
        long bufferBytes = now.bufferBytes();
        long waitingBytes = now.waitingBytes();
        int queuesOnCreation = now.queuesOnCreation();
    }
}
