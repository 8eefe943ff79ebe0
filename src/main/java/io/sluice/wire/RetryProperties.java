package io.sluice.wire;

import io.sluice.model.Attributes;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The properties that a message gains when it fails. */
public final class RetryProperties {
    /** The topic of its first delivery. RocketMQ's clients show this in place of the retry topic. */
    public static final String TOPIC = "RETRY_TOPIC";

    /** {@code BROKER:QUEUE:OFFSET} of the first delivery. */
    public static final String ORIGIN = "SLUICE_ORIGIN";

    private static final Pattern PLACE = Pattern.compile(".*:(\\d{1,4}):(\\d{1,18})");

    /** The queue and offset that users are shown. */
    public record Place(int queue, long offset) {}

    private RetryProperties() {}

    /** A retry shows the place of its first delivery, or queue 0 if it does not have that. */
    public static Place shownPlace(int queue, long offset, Attributes message) {
        if (queue != Consumption.RETRY_QUEUE) {
            return new Place(queue, offset);
        }
        Matcher origin = PLACE.matcher(message.properties().getOrDefault(ORIGIN, ""));
        return origin.matches()
                ? new Place(Integer.parseInt(origin.group(1)), Long.parseLong(origin.group(2)))
                : new Place(0, offset);
    }
}
