package io.sluice.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.protocol.remoting.RemotingClients;
import io.sluice.wire.Language;
import io.sluice.wire.frame.Frame;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.rocketmq.common.message.MessageDecoder;
import org.apache.rocketmq.common.message.MessageExt;

/** One of RocketMQ's consumers that does only what it is told, in the forms that a client of its language sends. */
public final class RawConsumer implements AutoCloseable {
    public final RawClient client;
    private final String group;
    private final String id;
    private final Language language;

    /** The answer to a pull. */
    public record Pulled(int code, long next, List<MessageExt> messages, String remark) {
        public List<String> bodies() {
            return RemotingClients.bodies(messages);
        }
    }

    public RawConsumer(TestNode node, String group, String id) throws IOException {
        this(node, group, id, Language.JAVA);
    }

    public RawConsumer(TestNode node, String group, String id, Language language) throws IOException {
        this.client = new RawClient(node.brokerPort());
        this.group = group;
        this.id = id;
        this.language = language;
    }

    /** As a Java push consumer with the default start. Each subscription is {@code TOPIC=TAGS}. */
    public RawConsumer join(long version, String... subscriptions) throws IOException {
        return heartbeat("'CONSUME_PASSIVELY'", "'CLUSTERING'", "'CONSUME_FROM_LAST_OFFSET'", version, subscriptions);
    }

    /** The three choices are JSON. Tags that begin with {@code sql:} are a condition. */
    public RawConsumer heartbeat(String type, String model, String from, Object version, String... subscriptions)
            throws IOException {
        String listed = Stream.concat(Stream.of(subscriptions), Stream.of("%RETRY%" + group + "=*"))
                .map(each -> each.split("=", 2))
                .map(each -> "{'topic':'%s','subString':'%s','expressionType':'%s','subVersion':%s}"
                        .formatted(
                                each[0],
                                each[1].replace("sql:", ""),
                                each[1].startsWith("sql:") ? "SQL92" : "TAG",
                                version))
                .collect(Collectors.joining(","));
        String body = """
                {'clientID':'%s','producerDataSet':null,'consumerDataSet':[{'groupName':'%s','consumeType':%s,\
                'messageModel':%s,'consumeFromWhere':%s,'subscriptionDataSet':[%s]}]}\
                """.formatted(id, group, type, model, from, listed);
        Frame answer = client.call(request(34, body.replace('\'', '"').getBytes(UTF_8)));
        assertThat(answer.code()).as(answer.remark()).isZero();
        return this;
    }

    /** Null if the group has no offset. */
    public Long offset(String topic, int queue) throws IOException {
        Frame answer = call(14, "topic=" + topic, "queueId=" + queue);
        assertThat(answer.code()).as(answer.remark()).isIn(0, 22);
        return answer.code() == 0 ? Long.valueOf(answer.fields().find("offset")) : null;
    }

    public int commit(String topic, int queue, long offset) throws IOException {
        return call(15, "topic=" + topic, "queueId=" + queue, "commitOffset=" + offset)
                .code();
    }

    /** Without waiting, and with the filter of its heartbeat, unless {@code more} fields say otherwise. */
    public Pulled pull(String topic, int queue, long offset, String... more) throws IOException {
        return pulled(client.call(pullRequest(topic, queue, offset, more)));
    }

    public Frame pullRequest(String topic, int queue, long offset, String... more) {
        Map<String, String> fields = new LinkedHashMap<>();
        Stream.concat(
                        Stream.of(
                                "consumerGroup=" + group,
                                "topic=" + topic,
                                "queueId=" + queue,
                                "queueOffset=" + offset,
                                "maxMsgNums=32",
                                "sysFlag=0"),
                        Stream.of(more))
                .forEach(field -> fields.put(field.split("=")[0], field));
        return request(11, new byte[0], fields.values().toArray(String[]::new));
    }

    /** The answer to a pull that was written earlier. */
    public Pulled awaitPull() throws IOException {
        Frame next = client.read();
        return next.kind() == Frame.Kind.RESPONSE ? pulled(next) : awaitPull();
    }

    /** Has it retried at delay level 1. */
    public void sendBack(MessageExt message) throws IOException {
        assertThat(call(36, "group=" + group, "offset=" + message.getCommitLogOffset(), "delayLevel=1")
                        .code())
                .isZero();
    }

    public Frame call(int code, String... fields) throws IOException {
        return client.call(request(
                code,
                new byte[0],
                Stream.concat(Stream.of("consumerGroup=" + group), Stream.of(fields))
                        .toArray(String[]::new)));
    }

    public Frame request(int code, byte[] body, String... fields) {
        Frame java = client.request(code, body, fields);
        int version = language == Language.JAVA ? java.version() : 317;
        return new Frame(
                java.encoding(), java.kind(), code, version, java.opaque(), null, java.fields(), java.body(), language);
    }

    /** Returns once the broker has dropped it from its group. */
    public void leave() throws IOException {
        assertThat(call(35, "clientID=" + id).code()).isZero();
        close();
    }

    @Override
    public void close() throws IOException {
        client.close();
    }

    private static Pulled pulled(Frame answer) {
        String next = answer.fields().find("nextBeginOffset");
        return new Pulled(
                answer.code(),
                next == null ? -1 : Long.parseLong(next),
                MessageDecoder.decodes(answer.body().nioBuffer()),
                answer.remark());
    }
}
