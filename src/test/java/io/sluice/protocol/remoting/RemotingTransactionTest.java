package io.sluice.protocol.remoting;

import static io.sluice.protocol.remoting.RemotingClients.soon;
import static org.apache.rocketmq.client.producer.LocalTransactionState.COMMIT_MESSAGE;
import static org.apache.rocketmq.client.producer.LocalTransactionState.ROLLBACK_MESSAGE;
import static org.apache.rocketmq.client.producer.LocalTransactionState.UNKNOW;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Http;
import io.sluice.testing.TestNode;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.rocketmq.client.producer.LocalTransactionState;
import org.apache.rocketmq.client.producer.TransactionMQProducer;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Transactions as RocketMQ's producers use them. */
class RemotingTransactionTest {
    @Test
    void onlyWhatIsCommittedIsDeliveredWhoeverGivesTheVerdict(@TempDir Path directory) throws Exception {
        Map<String, LocalTransactionState> work = Map.of("commit", COMMIT_MESSAGE, "roll back", ROLLBACK_MESSAGE);
        Map<String, String> checked = new ConcurrentHashMap<>();
        try (TestNode node = TestNode.start(directory, "defaultTopicQueueNums=1", "transactionTimeOut=1h");
                RemotingClients clients = new RemotingClients(node.namesrvAddress())) {
            TransactionMQProducer producer = clients.transactional(
                    "checkout", message -> work.getOrDefault(message.getKeys(), UNKNOW), message -> {
                        checked.put(
                                message.getKeys(),
                                message.getTopic() + " " + message.getTransactionId() + " " + message.getBody().length);
                        return message.getKeys().equals("keep") ? COMMIT_MESSAGE : ROLLBACK_MESSAGE;
                    });
            Map<String, String> ids = new HashMap<>();
            for (String key : List.of("commit", "roll back", "keep", "drop")) {
                Message message = new Message("orders", "paid", key, new byte[10_000]);
                ids.put(key, producer.sendMessageInTransaction(message, null).getMsgId());
            }
            soon().until(() -> undecided(node).equals(List.of("keep", "drop")));

            node.restart("transactionTimeOut=1ms");

            soon().until(() -> undecided(node).isEmpty());
            List<MessageExt> read =
                    RemotingClients.poll(clients.assigned("billing", new MessageQueue("orders", "broker-a", 0)), 2);
            assertThat(read).map(MessageExt::getMsgId).containsExactly(ids.get("commit"), ids.get("keep"));
            assertThat(read)
                    .allMatch(message -> message.getBody().length == 10_000
                            && message.getMsgId().equals(message.getTransactionId()));
            assertThat(checked)
                    .containsOnlyKeys("keep", "drop")
                    .containsEntry("keep", "orders " + ids.get("keep") + " 10000");
        }
    }

    private static List<String> undecided(TestNode node) {
        return Http.to(node).get("transactions").json().findValuesAsText("key").stream()
                .sorted(Comparator.reverseOrder())
                .toList();
    }
}
