package io.sluice.packaging.app;

import java.time.Duration;
import org.apache.rocketmq.client.apis.ClientConfiguration;
import org.apache.rocketmq.client.apis.ClientServiceProvider;
import org.apache.rocketmq.client.apis.producer.Producer;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.common.MQVersion;
import org.apache.rocketmq.common.message.Message;

/** The application's other clients. */
final class RocketMqClients {
    private RocketMqClients() {}

    static void sendByRemoting(String address) throws Exception {
        DefaultMQProducer producer = new DefaultMQProducer("shop");
        producer.setNamesrvAddr(address);
        producer.start();
        try {
            System.out.println("Remoting %s: %s"
                    .formatted(
                            MQVersion.getVersionDesc(MQVersion.CURRENT_VERSION),
                            producer.send(new Message("parcels", new byte[1]), 30_000)
                                    .getSendStatus()));
        } finally {
            producer.shutdown();
        }
    }

    static void sendByGrpc(String address) throws Exception {
        ClientServiceProvider sdk = ClientServiceProvider.loadService();
        ClientConfiguration configuration = ClientConfiguration.newBuilder()
                .setEndpoints(address)
                .enableSsl(false)
                .setRequestTimeout(Duration.ofSeconds(30))
                .build();
        try (Producer producer =
                sdk.newProducerBuilder().setClientConfiguration(configuration).build()) {
            producer.send(sdk.newMessageBuilder()
                    .setTopic("pickups")
                    .setBody(new byte[1])
                    .build());
            System.out.println("gRPC: sent");
        }
    }
}
