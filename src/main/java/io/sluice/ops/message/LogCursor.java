package io.sluice.ops.message;

import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.Text;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A position in each broker's log, as text such as {@code 0,broker-a:4711,broker-b:99}.
 *
 * @param sinceMs the store time from which to read a broker that has no position yet
 */
record LogCursor(long sinceMs, Map<String, Long> positions) {
    private static final Pattern PLACE = Pattern.compile("(.+):([0-9]{1,18})");

    static LogCursor since(long sinceMs) {
        return new LogCursor(sinceMs, new TreeMap<>());
    }

    static LogCursor parse(String text) {
        List<String> parts = List.of(text.split(",", -1));
        if (!parts.get(0).matches("[0-9]{1,18}")) {
            throw foreign(text);
        }
        LogCursor parsed = since(Long.parseLong(parts.get(0)));
        for (String part : parts.subList(1, parts.size())) {
            Matcher place = PLACE.matcher(part);
            if (!place.matches()) {
                throw foreign(text);
            }
            parsed.positions.put(place.group(1), Long.parseLong(place.group(2)));
        }
        return parsed;
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder().append(sinceMs);
        positions.forEach((broker, position) ->
                text.append(',').append(broker).append(':').append(position));
        return text.toString();
    }

    private static SluiceException foreign(String text) {
        return ErrorCode.INVALID_REQUEST.exception(
                "The cursor " + Text.quote(text) + " did not come from these messages.");
    }
}
