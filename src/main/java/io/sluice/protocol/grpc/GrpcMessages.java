package io.sluice.protocol.grpc;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import io.sluice.broker.api.PopTerms;
import io.sluice.broker.api.StoredMessage;
import io.sluice.catalog.GroupTopics;
import io.sluice.generated.rocketmq.Code;
import io.sluice.generated.rocketmq.DeadLetterQueue;
import io.sluice.generated.rocketmq.Digest;
import io.sluice.generated.rocketmq.DigestType;
import io.sluice.generated.rocketmq.Encoding;
import io.sluice.generated.rocketmq.Message;
import io.sluice.generated.rocketmq.MessageType;
import io.sluice.generated.rocketmq.Resource;
import io.sluice.generated.rocketmq.SystemProperties;
import io.sluice.model.Attributes;
import io.sluice.model.Compression;
import io.sluice.model.ErrorCode;
import io.sluice.model.Limits;
import io.sluice.model.Text;
import io.sluice.protocol.remoting.codec.Delay;
import io.sluice.wire.RetryProperties;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Turns the protocol's messages into Sluice's and back. System properties are stored under RocketMQ's names. */
final class GrpcMessages {
    static final int MAX_LITE_TOPIC_LENGTH = 64;

    private static final String BORN_HOST = "__BORNHOST";
    private static final String TRACE_CONTEXT = "TRACE_CONTEXT";

    /** W3C's name and form for a trace context, which other clients go by. */
    private static final String TRACEPARENT = "traceparent";

    private static final Pattern TRACEPARENT_FORM =
            Pattern.compile("[0-9a-f]{2}-[0-9a-f]{32}-[0-9a-f]{16}-[0-9a-f]{2}");

    /** Those that brokers and clients act on. A user cannot set them, and is not shown them. */
    private static final Set<String> RESERVED = Set.of(String.join(
                    " ",
                    "UNIQ_KEY TAGS KEYS WAIT DELAY RETRY_TOPIC REAL_TOPIC REAL_QID TRAN_MSG PGROUP ORIGIN_MESSAGE_ID",
                    "RECONSUME_TIME MAX_RECONSUME_TIMES CONSUME_START_TIME POP_CK MIN_OFFSET MAX_OFFSET",
                    "TIMER_DELAY_MS TIMER_DELAY_SEC TIMER_DELIVER_MS TIMER_ENQUEUE_MS TIMER_DEQUEUE_MS TIMER_OUT_MS",
                    BORN_HOST,
                    TRACE_CONTEXT,
                    PopTerms.FIRST_POP_TIME,
                    RetryProperties.ORIGIN,
                    Attributes.MESSAGE_GROUP,
                    Attributes.LITE_TOPIC,
                    Attributes.PRIORITY)
            .split(" "));

    private GrpcMessages() {}

    static Attributes attributesOf(Message message) {
        SystemProperties system = message.getSystemProperties();
        Map<String, String> properties = new LinkedHashMap<>();
        message.getUserPropertiesMap().forEach((name, value) -> {
            if (name.isEmpty() || RESERVED.contains(name) || name.indexOf('\1') >= 0) {
                throw new Refusal(
                        Code.ILLEGAL_MESSAGE_PROPERTY_KEY, "A property may not be named " + Text.quote(name) + ".");
            }
            properties.put(checked(name), checked(value));
        });
        put(properties, BORN_HOST, system.getBornHost());
        put(properties, TRACE_CONTEXT, system.getTraceContext());
        if (system.hasTraceContext()
                && TRACEPARENT_FORM.matcher(system.getTraceContext()).matches()) {
            properties.putIfAbsent(TRACEPARENT, system.getTraceContext());
        }
        put(properties, Attributes.MESSAGE_GROUP, system.getMessageGroup());
        if (system.hasLiteTopic()) {
            put(properties, Attributes.LITE_TOPIC, checkLiteTopic(system.getLiteTopic()));
        }
        if (system.hasPriority()) {
            if (system.getPriority() < 0) {
                throw ErrorCode.INVALID_MESSAGE.exception(
                        "The priority is " + system.getPriority() + ", but the lowest is 0.");
            }
            put(properties, Attributes.PRIORITY, Integer.toString(system.getPriority()));
        }
        if (system.hasDeliveryTimestamp()) {
            long dueMs = Times.msOf(system.getDeliveryTimestamp());
            if (dueMs - System.currentTimeMillis() > Limits.MAX_DELAY_MS) {
                throw new Refusal(Code.ILLEGAL_DELIVERY_TIME, "The message is due more than a year ahead.");
            }
            Delay.setInstant(properties, dueMs);
        }
        if (system.getMessageId().isEmpty()) {
            throw new Refusal(Code.ILLEGAL_MESSAGE_ID, "The message has no id.");
        }
        return new Attributes(
                checked(system.getMessageId()),
                Math.max(0, Times.msOf(system.getBornTimestamp())),
                system.getTag().isEmpty() ? null : checked(system.getTag()),
                system.getKeysCount() == 0 ? null : checked(String.join(" ", system.getKeysList())),
                properties,
                0,
                0);
    }

    /** Only the C++ SDK compresses, and what it calls gzip is zlib. */
    static Compression compressionOf(Message message) {
        if (message.getSystemProperties().getBodyEncoding() != Encoding.GZIP) {
            return Compression.NONE;
        }
        if (message.getBody().startsWith(ByteString.fromHex("1f8b"))) {
            throw ErrorCode.UNSUPPORTED.exception(
                    "Sluice takes a body that is plain or in zlib's format, and not in gzip's.");
        }
        return Compression.ZLIB;
    }

    static String checkLiteTopic(String name) {
        if (name.isBlank() || name.length() > MAX_LITE_TOPIC_LENGTH) {
            throw new Refusal(
                    Code.ILLEGAL_LITE_TOPIC,
                    "A lite topic's name has from 1 to %s characters, and %s does not."
                            .formatted(MAX_LITE_TOPIC_LENGTH, Text.quote(name)));
        }
        return name;
    }

    /** {@code system} has what is known of this delivery. A large body makes it too slow for an event loop. */
    static Message encode(String topic, StoredMessage message, SystemProperties.Builder system) {
        Attributes attributes = message.attributes();
        Map<String, String> properties = attributes.properties();
        ByteString body = UnsafeByteOperations.unsafeWrap(message.body().nioBuffer());
        Long dueMs = Delay.instantOf(properties);
        system.setMessageId(attributes.id())
                .setBodyEncoding(Encoding.IDENTITY)
                .setBodyDigest(digestOf(body))
                .setBornTimestamp(Times.timestamp(attributes.bornTimeMs()))
                .setStoreTimestamp(Times.timestamp(message.storeTimeMs()))
                .setBornHost(properties.getOrDefault(BORN_HOST, system.getBornHost()));
        if (system.getMessageTypeValue() == 0) {
            system.setMessageType(typeOf(io.sluice.model.MessageType.of(attributes, dueMs != null, false)));
        }
        Optional.ofNullable(attributes.tag()).ifPresent(system::setTag);
        Optional.ofNullable(attributes.key())
                .ifPresent(keys -> system.addAllKeys(List.of(StringUtils.split(keys, ' '))));
        Optional.ofNullable(properties.get(Attributes.MESSAGE_GROUP)).ifPresent(system::setMessageGroup);
        Optional.ofNullable(properties.getOrDefault(TRACE_CONTEXT, properties.get(TRACEPARENT)))
                .ifPresent(system::setTraceContext);
        Optional.ofNullable(attributes.liteTopic()).ifPresent(system::setLiteTopic);
        Optional.ofNullable(attributes.priority()).ifPresent(system::setPriority);
        Optional.ofNullable(dueMs).map(Times::timestamp).ifPresent(system::setDeliveryTimestamp);
        if (topic.startsWith(GroupTopics.DEAD_PREFIX)) {
            system.setDeadLetterQueue(DeadLetterQueue.newBuilder()
                    .setTopic(properties.getOrDefault(RetryProperties.TOPIC, ""))
                    .setMessageId(attributes.id()));
        }
        Message.Builder encoded = Message.newBuilder()
                .setTopic(Resource.newBuilder().setName(topic))
                .setSystemProperties(system)
                .setBody(body);
        properties.forEach((name, value) -> {
            if (!RESERVED.contains(name)) {
                encoded.putUserProperties(name, value);
            }
        });
        return encoded.build();
    }

    /** Not for {@code MIXED}, which the protocol lacks. */
    static MessageType typeOf(io.sluice.model.MessageType type) {
        return MessageType.valueOf(type.name());
    }

    /** The SDKs disagree about how a CRC32 is written. */
    private static Digest digestOf(ByteString body) {
        try {
            MessageDigest md5 = MessageDigest.getInstance("MD5");
            md5.update(body.asReadOnlyByteBuffer());
            return Digest.newBuilder()
                    .setType(DigestType.MD5)
                    .setChecksum(HexFormat.of().withUpperCase().formatHex(md5.digest()))
                    .build();
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    private static void put(Map<String, String> properties, String name, String value) {
        if (!value.isEmpty()) {
            properties.put(name, checked(value));
        }
    }

    /** That character ends a property for RocketMQ's other clients. */
    private static String checked(String text) {
        if (text.indexOf('\2') >= 0) {
            throw ErrorCode.INVALID_MESSAGE.exception(Text.quote(text) + " contains U+0002, which no attribute may.");
        }
        return text;
    }
}
