package io.sluice.cluster;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.exc.InvalidFormatException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.util.NetUtil;
import io.sluice.model.Address;
import io.sluice.model.Filter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;

/**
 * The version and the JSON encoding of everything that nodes send each other. These rules let a cluster be upgraded one
 * node at a time:
 *
 * <ul>
 *   <li>A call has a fixed id. The names of its record components and enum constants are its fields and values.
 *   <li>A release may add calls and nullable fields without a new version. Null fields are not sent.
 *   <li>A node refuses a request with an unknown id, field or value, so that it never does only part of what was asked.
 *       It also refuses such catalog data, which it would have to store.
 *   <li>A node ignores unknown fields in responses, liveness leases and map entries.
 *   <li>Any other change needs a new version. The release that adds it must also speak the previous one.
 * </ul>
 */
public final class NodeProtocol {
    public static final int VERSION = 3;

    private static final ObjectMapper JSON = new ObjectMapper()
            .setVisibility(PropertyAccessor.IS_GETTER, Visibility.NONE)
            .setDefaultPropertyInclusion(JsonInclude.Value.construct(Include.NON_NULL, Include.ALWAYS))
            .disable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
            .registerModule(new SimpleModule()
                    .addSerializer(Filter.class, ToStringSerializer.instance)
                    .addDeserializer(Filter.class, new JsonDeserializer<Filter>() {
                        @Override
                        public Filter deserialize(JsonParser in, DeserializationContext context) throws IOException {
                            return Filter.parse(in.getText());
                        }
                    })
                    .addSerializer(InetSocketAddress.class, new JsonSerializer<InetSocketAddress>() {
                        @Override
                        public void serialize(InetSocketAddress peer, JsonGenerator out, SerializerProvider provider)
                                throws IOException {
                            out.writeString(NetUtil.toSocketAddressString(peer));
                        }
                    })
                    // Jackson's own would leave it unresolved.
                    .addDeserializer(InetSocketAddress.class, new JsonDeserializer<InetSocketAddress>() {
                        @Override
                        public InetSocketAddress deserialize(JsonParser in, DeserializationContext context)
                                throws IOException {
                            Address peer = Address.parse(in.getText());
                            return new InetSocketAddress(
                                    NetUtil.createInetAddressFromIpAddressString(peer.host()), peer.port());
                        }
                    })
                    .addSerializer(ByteBuf.class, new JsonSerializer<ByteBuf>() {
                        @Override
                        public void serialize(ByteBuf bytes, JsonGenerator out, SerializerProvider provider)
                                throws IOException {
                            out.writeBinary(ByteBufUtil.getBytes(bytes));
                        }
                    })
                    .addDeserializer(ByteBuf.class, new JsonDeserializer<ByteBuf>() {
                        @Override
                        public ByteBuf deserialize(JsonParser in, DeserializationContext context) throws IOException {
                            return Unpooled.wrappedBuffer(in.getBinaryValue());
                        }
                    }));

    private NodeProtocol() {}

    public static void checkVersion(int version) throws IncompatibleNodeException {
        if (version != VERSION) {
            throw new IncompatibleNodeException(
                    "The call has node protocol version %s, but the receiving node speaks version %s."
                            .formatted(version, VERSION));
        }
    }

    public static byte[] write(Object value) {
        try {
            return JSON.writeValueAsBytes(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** For requests and catalog data. */
    public static <T> T readStrictly(byte[] json, Class<T> type) throws IOException {
        try {
            return JSON.readValue(json, type);
        } catch (UnrecognizedPropertyException e) {
            throw IncompatibleNodeException.unknown("field", e.getPropertyName());
        } catch (InvalidFormatException e) {
            throw IncompatibleNodeException.unknown("value", String.valueOf(e.getValue()));
        }
    }

    /** For responses, liveness leases and map entries. */
    public static <T> T readLeniently(byte[] json, Class<T> type) throws IOException {
        return JSON.readerFor(type)
                .without(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .readValue(json);
    }
}
