package io.sluice.client.internal.consume;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.client.Delivery;
import io.sluice.model.Attributes;
import io.smallrye.mutiny.Uni;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** One attempt to deliver a message. */
final class Received implements Delivery {
    /** About what a message takes on the heap besides its body and properties. */
    private static final int OVERHEAD_BYTES = 400;

    private final Inbox inbox;
    private final OwnedQueue queue;
    private final Progress.Mark mark;
    private final Content content;
    private final int attempt;
    private final AtomicBoolean answered = new AtomicBoolean();

    /** What is the same in every attempt. */
    record Content(Attributes attributes, Payload payload, long storeTimeMs) {}

    Received(Inbox inbox, OwnedQueue queue, Progress.Mark mark, Content content, int attempt) {
        this.inbox = inbox;
        this.queue = queue;
        this.mark = mark;
        this.content = content;
        this.attempt = attempt;
    }

    @Override
    public String id() {
        return content.attributes().id();
    }

    @Override
    public String topic() {
        return inbox.interest().topic();
    }

    @Override
    public String broker() {
        return queue.broker;
    }

    @Override
    public int queue() {
        return queue.number;
    }

    @Override
    public long offset() {
        return mark.offset();
    }

    @Override
    public @Nullable String key() {
        return content.attributes().key();
    }

    @Override
    public @Nullable String tag() {
        return content.attributes().tag();
    }

    @Override
    public Map<String, String> properties() {
        return content.attributes().properties();
    }

    @Override
    public Instant bornTime() {
        return Instant.ofEpochMilli(content.attributes().bornTimeMs());
    }

    @Override
    public Instant storeTime() {
        return Instant.ofEpochMilli(content.storeTimeMs());
    }

    @Override
    public byte[] body() {
        return content.payload().read();
    }

    @Override
    public String bodyText() {
        return new String(body(), UTF_8);
    }

    @Override
    public int attempt() {
        return attempt;
    }

    @Override
    public Uni<Void> ack() {
        return Uni.createFrom().item(() -> {
            if (answered.compareAndSet(false, true)) {
                queue.progress.ack(mark);
                inbox.onAnswered();
            }
            return null;
        });
    }

    @Override
    public Uni<Void> nack(Throwable cause) {
        Objects.requireNonNull(cause, "cause");
        return Uni.createFrom().item(() -> {
            if (answered.compareAndSet(false, true)) {
                queue.progress.nack(mark);
                Content kept =
                        new Content(content.attributes(), content.payload().detached(), content.storeTimeMs());
                inbox.retryLater(new Received(inbox, queue, mark, kept, attempt + 1), cause);
                inbox.onAnswered();
            }
            return null;
        });
    }

    @Override
    public String toString() {
        return "offset %s of %s in queue %s on %s".formatted(offset(), topic(), queue(), broker());
    }

    /** Whether this later attempt is still wanted. */
    boolean retake() {
        return queue.progress.retake(mark);
    }

    long heapBytes() {
        long bytes = (long) OVERHEAD_BYTES + content.payload().sizeBytes();
        for (Map.Entry<String, String> property : properties().entrySet()) {
            bytes += property.getKey().length() + property.getValue().length();
        }
        return bytes
                + Objects.toString(key(), "").length()
                + Objects.toString(tag(), "").length();
    }
}
