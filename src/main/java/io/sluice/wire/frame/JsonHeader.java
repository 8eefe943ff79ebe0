package io.sluice.wire.frame;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufOutputStream;
import io.netty.buffer.ByteBufUtil;
import io.sluice.model.Text;
import io.sluice.wire.Bytes;
import io.sluice.wire.Language;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;

/** A frame's header in JSON, which is what RocketMQ's clients send unless told otherwise. */
final class JsonHeader {
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .build();

    private JsonHeader() {}

    static Frame read(ByteBuf header, ByteBuf body) {
        try (JsonParser json = JSON.createParser(ByteBufUtil.getBytes(header))) {
            return read(json, body);
        } catch (IOException e) {
            String cause = e instanceof JsonProcessingException bad ? bad.getOriginalMessage() : e.toString();
            throw Bytes.malformed("a header is not valid JSON: " + Text.quote(cause));
        }
    }

    private static Frame read(JsonParser json, ByteBuf body) throws IOException {
        if (json.nextToken() != JsonToken.START_OBJECT) {
            throw Bytes.malformed("a header is not a JSON object");
        }
        Integer code = null;
        int version = 0;
        int opaque = 0;
        int flags = 0;
        String remark = null;
        Language language = Language.OTHER;
        Fields fields = new Fields();
        for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
            json.nextToken();
            switch (key) {
                case "code" -> code = json.getIntValue();
                case "version" -> version = json.getIntValue();
                case "opaque" -> opaque = json.getIntValue();
                case "flag" -> flags = json.getIntValue();
                case "remark" -> remark = json.getValueAsString();
                case "language" -> language = Language.named(json.getValueAsString());
                case "extFields" -> readFields(json, fields);
                default -> {}
            }
            json.skipChildren();
        }
        if (code == null) {
            throw Bytes.malformed("a header has no code");
        }
        return new Frame(
                Frame.Encoding.JSON, Frame.Kind.ofFlags(flags), code, version, opaque, remark, fields, body, language);
    }

    private static void readFields(JsonParser json, Fields fields) throws IOException {
        if (!json.isExpectedStartObjectToken()) {
            return;
        }
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            json.nextToken();
            String value = json.getValueAsString();
            if (value != null) {
                fields.put(name, value);
            }
            json.skipChildren();
        }
    }

    static void write(Frame frame, ByteBuf out) {
        OutputStream stream = new ByteBufOutputStream(out);
        try (JsonGenerator json = JSON.createGenerator(stream)) {
            json.writeStartObject();
            json.writeNumberField("code", frame.code());
            json.writeStringField("language", frame.language().name());
            json.writeNumberField("version", frame.version());
            json.writeNumberField("opaque", frame.opaque());
            json.writeNumberField("flag", frame.kind().flags());
            if (frame.remark() != null) {
                json.writeStringField("remark", frame.remark());
            }
            json.writeObjectFieldStart("extFields");
            for (int i = 0; i < frame.fields().size(); i++) {
                json.writeStringField(frame.fields().name(i), frame.fields().value(i));
            }
            json.writeEndObject();
            json.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
