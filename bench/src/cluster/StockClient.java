package cluster;

import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.client.impl.MQClientAPIImpl;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.client.producer.SendResult;
import org.apache.rocketmq.client.producer.SendStatus;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.apache.rocketmq.remoting.protocol.route.BrokerData;

/** RocketMQ's own producer, with connections of its own. */
final class StockClient implements AutoCloseable {
    static final String TEMPLATE = "TBW102";

    private static final int TIMEOUT_MS = 15_000;

    private final DefaultMQProducer producer = new DefaultMQProducer("cluster-bench");

    StockClient(String nameServers) throws MQClientException {
        // A client with no name server address asks a public address server for one.
        System.setProperty("rocketmq.namesrv.addr", nameServers);
        producer.setNamesrvAddr(nameServers);
        producer.setInstanceName(UUID.randomUUID().toString());
        producer.setSendMsgTimeout(TIMEOUT_MS);
        producer.start();
    }

    SendResult send(String topic, byte[] body) throws Exception {
        SendResult result = producer.send(new Message(topic, body));
        if (result.getSendStatus() != SendStatus.SEND_OK) {
            throw new IllegalStateException("a send to " + topic + " gave " + result.getSendStatus());
        }
        return result;
    }

    void createTopic(String topic, int queuesPerBroker) throws MQClientException {
        producer.createTopic(TEMPLATE, topic, queuesPerBroker, Map.of());
    }

    /** What the name server says now. */
    @SuppressWarnings("deprecation") // the supported calls do not tell an empty route from a failure
    List<String> routedBrokers(String topic) throws Exception {
        MQClientAPIImpl api =
                producer.getDefaultMQProducerImpl().getMqClientFactory().getMQClientAPIImpl();
        try {
            return api.getTopicRouteInfoFromNameServer(topic, TIMEOUT_MS).getBrokerDatas().stream()
                    .map(BrokerData::getBrokerName)
                    .toList();
        } catch (MQClientException e) {
            if (e.getResponseCode() != ResponseCode.TOPIC_NOT_EXIST) {
                throw e;
            }
            return List.of();
        }
    }

    @Override
    public void close() {
        producer.shutdown();
    }
}
