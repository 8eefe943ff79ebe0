package io.sluice.protocol.remoting.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.sluice.broker.api.PassedReply;
import io.sluice.model.Attributes;
import io.sluice.model.Names;
import io.sluice.model.RequestProperties;
import io.sluice.wire.batch.BatchCursor;
import io.sluice.wire.frame.Fields;
import io.sluice.wire.frame.Frame;
import java.net.InetSocketAddress;
import java.util.Map;

/** Puts a reply in the request that gives it to one of RocketMQ's clients. */
public record ReplyWriter(String cluster, InetSocketAddress broker) {
    public Frame write(PassedReply reply) {
        BatchCursor message = reply.batch().only();
        Attributes attributes = message.attributes();
        ByteBuf properties = Unpooled.buffer();
        RemotingProperties.write(attributes, Map.of(), properties);
        // The client refuses a header that lacks any of these, though it uses few.
        Fields fields = new Fields()
                .put("producerGroup", cluster)
                .put("topic", RequestProperties.replyTopic(cluster))
                .put("defaultTopic", Names.TEMPLATE)
                .put("defaultTopicQueueNums", 1)
                .put("queueId", 0)
                .put("sysFlag", SysFlag.of(message.bodyCompression()))
                .put("bornTimestamp", attributes.bornTimeMs())
                .put("flag", attributes.flag())
                .put("properties", properties.toString(UTF_8))
                .put("bornHost", reply.from().toString())
                .put("storeHost", broker.getAddress().getHostAddress() + ":" + broker.getPort())
                .put("storeTimestamp", System.currentTimeMillis());
        return RequestCode.DELIVER_REPLY.oneWay(fields, message.storedBody().retain());
    }
}
