package io.sluice.broker.group;

import static io.sluice.protocol.remoting.RemotingClients.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.sluice.protocol.remoting.RemotingClients;
import io.sluice.testing.RawConsumer;
import io.sluice.wire.frame.Frame;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.rocketmq.common.message.MessageDecoder;
import org.apache.rocketmq.common.message.MessageExt;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Order under leases, and RocketMQ's requests around a pop. */
class LeaseOrderTest extends OnOneNode {
    private static final int POP = 200_050;
    private static final String RETRIES = "%RETRY%billing";

    @BeforeEach
    void share() {
        http().post("groups", "{'name': 'billing', 'mode': 'shared'}").expect(201);
        http().call("PUT", SUBSCRIPTION, "{'start': 'earliest', 'backoffMs': 1}");
    }

    @ParameterizedTest(name = "through a restart: {0}")
    @ValueSource(booleans = {false, true})
    void aHeldOrFailingMessageHoldsUpOnlyItsOwnKey(boolean restarts) {
        patch(SUBSCRIPTION, "{'order': 'key'}");
        // The two keys have the same String.hashCode.
        sendKeyed("Aa1", "Aa2", "BB1", "BB2", "BB3");

        Map<String, String> first = receive(0);
        assertThat(first).containsOnlyKeys("Aa1", "BB1");
        settle("ack", first.get("BB1"));
        settle("nack", first.get("Aa1"));
        if (restarts) {
            node.restart();
        }

        Map<String, String> second = new HashMap<>();
        soon().until(() -> {
            second.putAll(receive(100));
            return second.size() >= 2;
        });
        assertThat(second).containsOnlyKeys("Aa1", "BB2");
        settle("ack", second.get("BB2"));
        assertThat(receive(0)).containsOnlyKeys("BB3");
        settle("ack", second.get("Aa1"));
        assertThat(receive(0)).containsOnlyKeys("Aa2");
    }

    @Test
    void aMessageThatIsOutThroughARestartHoldsUpOnlyItsOwnKey() {
        patch(SUBSCRIPTION, "{'order': 'key'}");
        sendKeyed("Aa1");
        assertThat(receive(0)).containsOnlyKeys("Aa1");
        node.restart();

        sendKeyed("Aa2", "BB1");

        assertThat(receive(0)).containsOnlyKeys("BB1");
    }

    @Test
    void aNotificationLeavesANewGroupsStartToItsFirstPop() throws IOException {
        http().call("DELETE", SUBSCRIPTION, "");
        send(0, "old");
        advanceClock(Duration.ofMinutes(20));
        RawConsumer consumer = stock("one");

        assertThat(consumer.call(200_054, "topic=orders", "pollTime=1").fields().find("hasMsg"))
                .isEqualTo("true");
        assertThat(bodies(pop(consumer, "initMode=0"))).containsExactly("old");
    }

    @ParameterizedTest(name = "through a restart: {0}")
    @ValueSource(booleans = {false, true})
    void anOrderedPopGetsAQueuesNextMessageOnlyOnceTheLastIsDone(boolean restarts) throws IOException {
        RawConsumer consumer = stock("one");
        send(0, "a", "b");

        assertThat(bodies(pop(consumer, "order=true"))).containsExactly("a");
        if (restarts) {
            node.restart();
            consumer = stock("one");
        }
        assertThat(pop(consumer, "order=true")).isEmpty();
        advanceClock(Duration.ofMinutes(2));
        List<MessageExt> again = pop(consumer, "order=true", "pollTime=20000");
        assertThat(pop(consumer, "order=true")).isEmpty();
        assertThat(again)
                .extracting(MessageExt::getTags, MessageExt::getReconsumeTimes)
                .containsExactly(tuple("a", 1));
        assertThat(consumer.call(
                                200_051,
                                "topic=orders",
                                "extraInfo=" + again.get(0).getProperty("POP_CK"))
                        .code())
                .isZero();

        assertThat(bodies(pop(consumer, "order=true"))).containsExactly("b");
    }

    @Test
    void aPeekAndANotificationLeaseNothing() throws IOException {
        RawConsumer consumer = stock("one");
        assertThat(consumer.call(200_054, "topic=orders", "queueId=-1", "pollTime=1")
                        .fields()
                        .find("hasMsg"))
                .isEqualTo("false");
        consumer.client.write(consumer.request(
                200_054, new byte[0], "consumerGroup=billing", "topic=orders", "queueId=-1", "pollTime=20000"));
        send(0, "a", "b");
        send(1, "c");

        assertThat(consumer.client.read().fields().find("hasMsg")).isEqualTo("true");
        Frame peeked = consumer.call(200_052, "topic=orders", "queueId=-1", "maxMsgNums=2");
        assertThat(bodies(MessageDecoder.decodes(peeked.body().nioBuffer()))).containsExactly("a", "b");
        assertThat(peeked.fields().find("restNum")).isEqualTo("1");
        assertThat(pop(consumer))
                .extracting(MessageExt::getTags, MessageExt::getReconsumeTimes)
                .containsExactlyInAnyOrder(tuple("a", 0), tuple("b", 0), tuple("c", 0));
    }

    @Test
    void aBatchAcknowledgesJustItsMessagesAndARetryShowsItsFirstPlace() throws IOException {
        RawConsumer consumer = stock("one");
        send(1, "a", "b", "c");
        List<MessageExt> popped = pop(consumer);
        String acks = Stream.of(popped.get(0), popped.get(1))
                .map(message -> message.getProperty("POP_CK").split(" "))
                .map(words -> "{'c':'billing','t':'orders','r':'0','so':%s,'q':%s,'rq':%s,'b':'AQ=='}"
                        .formatted(words[0], words[6], words[3]))
                .collect(Collectors.joining(",", "{'acks':[", "]}"));

        assertThat(consumer.client
                        .call(consumer.request(200_151, acks.replace('\'', '"').getBytes(StandardCharsets.UTF_8)))
                        .code())
                .isZero();
        advanceClock(Duration.ofMinutes(2));

        assertThat(pop(consumer, "pollTime=20000"))
                .extracting(MessageExt::getTags, MessageExt::getQueueId, MessageExt::getQueueOffset)
                .containsExactly(tuple("c", 1, 2L));
        assertThat(http().get("topics/%25RETRY%25billing/messages?queue=0&offset=0")
                        .expect(200)
                        .json()
                        .findValuesAsText("body"))
                .containsExactly("c");
        RawConsumer onlooker = new RawConsumer(node, "audit", "two");
        consumers.add(onlooker);
        assertThat(onlooker.pull(RETRIES, 0, 0).bodies()).containsExactly("c");
    }

    /** The first two characters of each body are its key. */
    private void sendKeyed(String... bodies) {
        for (String body : bodies) {
            String message = "{'queue': 0, 'key': '%s', 'body': '%s'}".formatted(body.substring(0, 2), body);
            http().post("topics/orders/messages", message).expect(200);
        }
    }

    private static List<String> bodies(List<MessageExt> messages) {
        return RemotingClients.bodies(messages);
    }

    private static List<MessageExt> pop(RawConsumer consumer, String... more) throws IOException {
        Stream<String> always = Stream.of("topic=orders", "queueId=-1", "maxMsgNums=32", "invisibleTime=60000");
        return MessageDecoder.decodes(
                consumer.call(POP, Stream.concat(always, Stream.of(more)).toArray(String[]::new))
                        .body()
                        .nioBuffer());
    }

    /** The receipts, by body. */
    private Map<String, String> receive(int waitMs) {
        Map<String, String> receipts = new HashMap<>();
        http().post(SUBSCRIPTION + "/receive", "{'limit': 10, 'waitMs': %s}".formatted(waitMs))
                .expect(200)
                .json()
                .get("items")
                .forEach(item -> receipts.put(
                        item.get("message").get("body").asText(),
                        item.get("receipt").asText()));
        return receipts;
    }

    private void settle(String how, String receipt) {
        assertThat(http().post(SUBSCRIPTION + "/" + how, "{'receipts': ['%s']}".formatted(receipt))
                        .expect(200)
                        .json()
                        .get("settled")
                        .asInt())
                .isOne();
    }
}
