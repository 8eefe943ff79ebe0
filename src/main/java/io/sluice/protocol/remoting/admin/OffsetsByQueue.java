package io.sluice.protocol.remoting.admin;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonSerializable;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;

/** A body's {@code offsetTable}. Its keys are objects, which is not JSON, but is what RocketMQ's fastjson reads. */
final class OffsetsByQueue<V> extends JsonSerializable.Base {
    private record Queue(String brokerName, int queueId, String topic) {}

    private final String broker;
    private final Map<Queue, V> rows = new LinkedHashMap<>();

    OffsetsByQueue(String broker) {
        this.broker = broker;
    }

    void put(String topic, int queue, V value) {
        rows.put(new Queue(broker, queue, topic), value);
    }

    @Override
    public void serialize(JsonGenerator out, SerializerProvider provider) throws IOException {
        ObjectMapper json = (ObjectMapper) out.getCodec();
        StringJoiner table = new StringJoiner(",", "{", "}");
        for (Map.Entry<Queue, V> row : rows.entrySet()) {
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
