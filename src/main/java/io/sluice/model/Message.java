package io.sluice.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A message to send. It is immutable: each method that takes an argument returns a changed copy, and throws at once
 * if the argument is not allowed.
 *
 * <pre>{@code Message.to("orders").key("o-17").tag("paid").property("region", "east").body(json)}</pre>
 */
public final class Message {
    /** What {@link #queue()} returns when the producer is to choose. */
    public static final int ANY_QUEUE = -1;

    private static final byte[] EMPTY = {};

    /** RocketMQ's clients read these three as the tag, the key and the id. */
    private static final Set<String> RESERVED_PROPERTIES = Set.of("TAGS", "KEYS", "UNIQ_KEY");

    private record Due(long ms, boolean afterSend) {
        static final Due AT_ONCE = new Due(0, false);
    }

    private final String topic;
    private final @Nullable String key;
    private final @Nullable String tag;
    private final Map<String, String> properties;
    private final int queue;
    private final Due due;
    private final byte[] body;

    private Message(
            String topic,
            @Nullable String key,
            @Nullable String tag,
            Map<String, String> properties,
            int queue,
            Due due,
            byte[] body) {
        if (queue != ANY_QUEUE && properties.containsKey(Attributes.PRIORITY)) {
            throw invalid("A priority chooses the queue, so a message cannot have both.");
        }
        this.topic = topic;
        this.key = key;
        this.tag = tag;
        this.properties = properties;
        this.queue = queue;
        this.due = due;
        this.body = body;
    }

    public static Message to(String topic) {
        return new Message(Names.checkTopic(topic), null, null, Map.of(), ANY_QUEUE, Due.AT_ONCE, EMPTY);
    }

    /** One that has come from a broker, and so has passed its checks. */
    public static Message of(String topic, Attributes attributes, byte[] body) {
        return new Message(
                topic, attributes.key(), attributes.tag(), attributes.properties(), ANY_QUEUE, Due.AT_ONCE, body);
    }

    public String topic() {
        return topic;
    }

    /** The same message, for another topic. */
    public Message topic(String other) {
        return new Message(Names.checkTopic(other), key, tag, properties, queue, due, body);
    }

    /** Messages with one key go to one queue, and so keep their order. */
    public Message key(String key) {
        return new Message(topic, checkText("The key", key), tag, properties, queue, due, body);
    }

    public @Nullable String key() {
        return key;
    }

    /**
     * Messages of one group go to one queue, whatever their keys and whichever kind of client sends them. A consumer
     * with the order {@code FIFO} handles them one after another.
     */
    public Message group(String group) {
        return property(Attributes.MESSAGE_GROUP, checkText("The message group", group));
    }

    public @Nullable String group() {
        return Attributes.groupIn(properties);
    }

    /**
     * From 0, the lowest. Only a topic whose message type is {@code PRIORITY} takes such a message, and a first send
     * creates one. Consumers that lease their messages get the higher priorities first.
     */
    public Message priority(int priority) {
        return property(Attributes.PRIORITY, Integer.toString(priority));
    }

    public @Nullable Integer priority() {
        return Attributes.priorityOf(properties.get(Attributes.PRIORITY));
    }

    /** Consumers can subscribe to some tags only. */
    public Message tag(String tag) {
        return new Message(topic, key, checkText("The tag", tag), properties, queue, due, body);
    }

    public @Nullable String tag() {
        return tag;
    }

    public Message property(String name, String value) {
        if (RESERVED_PROPERTIES.contains(checkText("A property's name", name)) || name.indexOf('\1') >= 0) {
            throw invalid("A property may not be named " + Text.quote(name) + ".");
        }
        if (name.equals(Attributes.PRIORITY) && Attributes.priorityOf(value) == null) {
            throw invalid("The priority is " + Text.quote(value) + ", but must be from 0 to 999,999,999.");
        }
        Map<String, String> changed = new LinkedHashMap<>(properties);
        changed.put(name, value.isEmpty() ? value : checkText("The property " + Text.quote(name), value));
        return new Message(topic, key, tag, Collections.unmodifiableMap(changed), queue, due, body);
    }

    public Map<String, String> properties() {
        return properties;
    }

    /** Names the queue, whatever the key or group: an index into the writable queues, by broker and then number. */
    public Message queue(int index) {
        if (index < 0) {
            throw invalid("The queue is " + index + ", but queues are numbered from 0.");
        }
        return new Message(topic, key, tag, properties, index, due, body);
    }

    public int queue() {
        return queue;
    }

    /** Consumers do not get it before then, by the broker's clock. That may be up to a year ahead. */
    public Message deliverAt(Instant time) {
        if (time.isAfter(Instant.now().plusMillis(Limits.MAX_DELAY_MS))) {
            throw invalid("The message is due at " + time + ", which is more than a year ahead.");
        }
        long ms = time.isBefore(Instant.EPOCH) ? 0 : time.plusNanos(999_999).toEpochMilli();
        return new Message(topic, key, tag, properties, queue, new Due(ms, false), body);
    }

    /** As {@link #deliverAt}, counting from when the broker gets the message. The sender's clock plays no part. */
    public Message delay(Duration delay) {
        if (delay.isNegative() || delay.compareTo(Duration.ofMillis(Limits.MAX_DELAY_MS)) > 0) {
            throw invalid("A delay must be from 0 to a year.");
        }
        return new Message(topic, key, tag, properties, queue, new Due(delay.toMillis(), !delay.isZero()), body);
    }

    /** Its {@link #delay} in milliseconds; 0 if it has none, or has a time instead. */
    public long delayMs() {
        return due.afterSend ? due.ms : 0;
    }

    /** When it is due if it is sent at that time, in epoch milliseconds; 0 is at once. */
    public long dueMs(long sentAtMs) {
        return due.afterSend ? sentAtMs + due.ms : due.ms;
    }

    /** The array is not copied, so leave it unchanged until the send has completed. */
    public Message body(byte[] body) {
        return new Message(topic, key, tag, properties, queue, due, Objects.requireNonNull(body, "body"));
    }

    /** The text, in UTF-8. */
    public Message body(String text) {
        return body(text.getBytes(UTF_8));
    }

    /** The value, encoded now. Throws {@code INVALID_MESSAGE} if the codec cannot encode it. */
    public <T> Message body(T value, Codec<T> codec) {
        try {
            return body(codec.encode(Objects.requireNonNull(value, "value")));
        } catch (IOException e) {
            throw ErrorCode.INVALID_MESSAGE.exception("The body cannot be encoded. " + e.getMessage(), e);
        }
    }

    public byte[] body() {
        return body;
    }

    @Override
    public String toString() {
        return "Message to " + topic + " with " + body.length + " bytes";
    }

    /** U+0002 ends a property for RocketMQ's clients, so they could not read text that contains it. */
    private static String checkText(String what, String text) {
        if (text.isEmpty() || text.indexOf('\2') >= 0) {
            throw invalid(what + " may not be empty or contain U+0002.");
        }
        return text;
    }

    private static SluiceException invalid(String reason) {
        return ErrorCode.INVALID_MESSAGE.exception(reason);
    }
}
