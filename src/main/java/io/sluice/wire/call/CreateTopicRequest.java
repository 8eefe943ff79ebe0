package io.sluice.wire.call;

import io.netty.buffer.ByteBuf;
import io.sluice.wire.Body;
import io.sluice.wire.Bytes;

/**
 * Creates a topic unless it exists. One that exists is left as it is.
 *
 * @param queues on each broker; 0 leaves it to the template
 * @param firstSend whether a send needs the topic, which {@code autoCreateTopicEnable} governs, or the application
 *     asked for it outright
 * @param clientId for the audit entry
 */
public record CreateTopicRequest(String topic, int queues, boolean firstSend, String clientId) implements Body {
    public static CreateTopicRequest read(ByteBuf in) {
        return new CreateTopicRequest(Bytes.readText(in), in.readInt(), in.readBoolean(), Bytes.readText(in));
    }

    @Override
    public void write(ByteBuf out) {
        Bytes.writeText(out, topic);
        out.writeInt(queues).writeBoolean(firstSend);
        Bytes.writeText(out, clientId);
    }
}
