package io.sluice.protocol.remoting.codec;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.databind.JsonSerializable;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;

/**
 * A table whose keys are queues. They are written as objects, which is not JSON, but is what RocketMQ's fastjson does.
 */
public final class TableByQueue<V> extends JsonSerializable.Base {
    private final Map<MessageQueue, V> rows = new LinkedHashMap<>();

    public void put(String topic, String broker, int queue, V value) {
        rows.put(new MessageQueue(topic, broker, queue), value);
    }

    /** Makes JSON of text that has such tables: each key that is an object becomes a string with that object in it. */
    static String quoteKeys(String text) {
        StringBuilder json = new StringBuilder(text.length());
        StringBuilder open = new StringBuilder();
        boolean atKey = false;
        int at = 0;
        while (at < text.length()) {
            char next = text.charAt(at);
            int end = next == '"' ? endOfString(text, at) : at + 1;
            if (next == '{' && atKey) {
                end = endOfKey(text, at);
                json.append('"')
                        .append(JsonStringEncoder.getInstance().quoteAsString(text.substring(at, end)))
                        .append('"');
                atKey = false;
            } else {
                json.append(text, at, end);
                if (next == '{' || next == '[') {
                    open.append(next);
                } else if (next == '}' || next == ']') {
                    open.setLength(Math.max(0, open.length() - 1));
                }
                boolean inObject = !open.isEmpty() && open.charAt(open.length() - 1) == '{';
                atKey = Character.isWhitespace(next) ? atKey : inObject && (next == '{' || next == ',');
            }
            at = end;
        }
        return json.toString();
    }

    /** A queue has no object inside it. */
    private static int endOfKey(String text, int start) {
        int at = start;
        while (at < text.length() && text.charAt(at) != '}') {
            at = text.charAt(at) == '"' ? endOfString(text, at) : at + 1;
        }
        return Math.min(at + 1, text.length());
    }

    private static int endOfString(String text, int start) {
        int at = start + 1;
        while (at < text.length() && text.charAt(at) != '"') {
            at += text.charAt(at) == '\\' ? 2 : 1;
        }
        return Math.min(at + 1, text.length());
    }

    @Override
    public void serialize(JsonGenerator out, SerializerProvider provider) throws IOException {
        ObjectMapper json = (ObjectMapper) out.getCodec();
        StringJoiner table = new StringJoiner(",", "{", "}");
        for (Map.Entry<MessageQueue, V> row : rows.entrySet()) {
            table.add(json.writeValueAsString(row.getKey()) + ":" + json.writeValueAsString(row.getValue()));
        }
        out.writeRawValue(table.toString());
    }

    @Override
    public void serializeWithType(JsonGenerator out, SerializerProvider provider, TypeSerializer types)
            throws IOException {
        serialize(out, provider);
    }
}
