package io.sluice.wire.call;

import io.netty.buffer.ByteBuf;
import io.sluice.model.MessageType;
import io.sluice.wire.Body;
import io.sluice.wire.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Creates a topic unless it exists. One that exists is left as it is.
 *
 * @param queues on each broker; 0 leaves it to the template
 * @param firstSend whether a send needs the topic, which {@code autoCreateTopicEnable} governs, or the application
 *     asked for it outright
 * @param clientId for the audit entry
 * @param messageType that a first send needs. It is written only if there is one, as 0.1.0 has none.
 */
public record CreateTopicRequest(
        String topic,
        int queues,
        boolean firstSend,
        String clientId,
        @Nullable MessageType messageType) implements Body {
    public CreateTopicRequest(String topic, int queues, boolean firstSend, String clientId) {
        this(topic, queues, firstSend, clientId, null);
    }

    public static CreateTopicRequest read(ByteBuf in) {
        return new CreateTopicRequest(
                Bytes.readText(in),
                in.readInt(),
                in.readBoolean(),
                Bytes.readText(in),
                in.isReadable() ? MessageType.valueOf(Bytes.readText(in)) : null);
    }

    @Override
    public void write(ByteBuf out) {
        Bytes.writeText(out, topic);
        Bytes.writeText(out.writeInt(queues).writeBoolean(firstSend), clientId);
        if (messageType != null) {
            Bytes.writeText(out, messageType.name());
        }
    }
}
