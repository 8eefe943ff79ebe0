package io.sluice.model;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a message carries besides its body, as its producer set it.
 *
 * @param key RocketMQ's clients put several keys in it, separated by spaces
 * @param flag a number that RocketMQ applications use as they like
 * @param attempts how many earlier deliveries have failed
 */
public record Attributes(
        String id,
        long bornTimeMs,
        @Nullable String tag,
        @Nullable String key,
        Map<String, String> properties,
        int flag,
        int attempts) {

    /** These three properties have RocketMQ's names, so that every kind of client sees them. */
    public static final String MESSAGE_GROUP = "__SHARDINGKEY";

    public static final String LITE_TOPIC = "__LITE_TOPIC";
    public static final String PRIORITY = "_SYS_MSG_PRIORITY_";

    private static final long FIXED_LENGTH = 96;
    private static final long LENGTH_PER_PROPERTY = 3;
    private static final Pattern DIGITS = Pattern.compile("[0-9]{1,9}");

    /** The attributes of a message that is being sent for the first time. */
    public static Attributes of(Message message, String id, long bornTimeMs) {
        return new Attributes(id, bornTimeMs, message.tag(), message.key(), message.properties(), 0, 0);
    }

    /** With other attempts and changed properties. An empty value removes its property. */
    public Attributes with(int failures, Map<String, String> changes) {
        Map<String, String> changed = changes.isEmpty() ? properties : new LinkedHashMap<>(properties);
        changes.forEach((name, value) -> changed.compute(name, (same, was) -> value.isEmpty() ? null : value));
        return new Attributes(id, bornTimeMs, tag, key, changed, flag, failures);
    }

    /** Messages of one group go to one queue, and keep their order. A lite topic is a group too. */
    public @Nullable String messageGroup() {
        return groupIn(properties);
    }

    public @Nullable String liteTopic() {
        return properties.get(LITE_TOPIC);
    }

    /** Null unless it has one that is a number from 0. */
    public @Nullable Integer priority() {
        return priorityOf(properties.get(PRIORITY));
    }

    /** About how many characters they take as text, with the names of the fields. */
    public long approximateLength() {
        long length = FIXED_LENGTH + id.length() + (tag == null ? 0 : tag.length()) + (key == null ? 0 : key.length());
        for (Map.Entry<String, String> property : properties.entrySet()) {
            length += property.getKey().length() + property.getValue().length() + LENGTH_PER_PROPERTY;
        }
        return length;
    }

    static @Nullable String groupIn(Map<String, String> properties) {
        return properties.getOrDefault(LITE_TOPIC, properties.get(MESSAGE_GROUP));
    }

    static @Nullable Integer priorityOf(@Nullable String text) {
        return text != null && DIGITS.matcher(text).matches() ? Integer.valueOf(text) : null;
    }
}
