package io.sluice.protocol.remoting;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.testing.Http;
import io.sluice.testing.TestNode;
import java.nio.file.Path;
import java.util.List;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.client.producer.SendResult;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@SuppressWarnings("deprecation")
class RemotingQueryTest {
    private static final MessageQueue QUEUE = new MessageQueue("orders", "broker-a", 1);

    @Test
    void findsMessagesByKeyAndByEitherIdBeforeAndAfterARestart(@TempDir Path directory) throws Exception {
        try (TestNode node = TestNode.start(directory);
                RemotingClients clients = new RemotingClients(node.namesrvAddress())) {
            DefaultMQProducer producer = clients.producer();
            producer.send(keyed("first", "o-17 客户-9"));
            String large = "已支付 ".repeat(2000); // the client compresses it
            SendResult batch = producer.send(List.of(keyed("other", "o-170"), keyed("second", "o-17")), QUEUE);
            SendResult third = producer.send(keyed(large, "o-17"), QUEUE);
            producer.send(new Message("payments", "", "o-17", new byte[1]));

            assertThat(byKey(producer, "o-17", 10)).containsExactly(large, "second", "first");
            assertThat(byKey(producer, "o-17", 2)).containsExactly(large, "second");
            assertThat(byKey(producer, "客户-9", 10)).containsExactly("first");
            assertThatThrownBy(() -> byKey(producer, "o-1", 10)).hasMessageContaining("CODE: 208");
            assertThatThrownBy(() -> producer.queryMessage("orders", "o-17", 10, 0, 1))
                    .hasMessageContaining("CODE: 208");
            assertThat(view(producer, third.getMsgId())).isEqualTo(large);
            assertThat(view(producer, third.getOffsetMsgId())).isEqualTo(large);
            assertThat(view(producer, batch.getMsgId().split(",")[1])).isEqualTo("second");
            assertThat(view(producer, batch.getOffsetMsgId().split(",")[1])).isEqualTo("second");

            assertThat(Http.to(node)
                            .get("topics/orders/search?id=" + third.getOffsetMsgId())
                            .json()
                            .findValuesAsText("messageId"))
                    .containsExactly(third.getMsgId());
            assertThat(Http.to(node)
                            .get("topics/payments/search?id=" + third.getOffsetMsgId())
                            .json()
                            .get("items"))
                    .isEmpty();

            node.restart();
            RemotingClients.soon()
                    .ignoreExceptions()
                    .untilAsserted(() -> assertThat(byKey(producer, "o-17", 10)).hasSize(3));
        }
    }

    private static Message keyed(String body, String keys) {
        Message message = RemotingClients.message("orders", body);
        message.setKeys(keys);
        return message;
    }

    private static List<String> byKey(DefaultMQProducer producer, String key, int limit) throws Exception {
        return RemotingClients.bodies(
                producer.queryMessage("orders", key, limit, 0, Long.MAX_VALUE).getMessageList());
    }

    private static String view(DefaultMQProducer producer, String id) throws Exception {
        return RemotingClients.bodies(List.of(producer.viewMessage("orders", id)))
                .get(0);
    }
}
