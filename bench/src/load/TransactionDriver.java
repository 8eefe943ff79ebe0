package load;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.client.producer.LocalTransactionState;
import org.apache.rocketmq.client.producer.TransactionListener;
import org.apache.rocketmq.client.producer.TransactionMQProducer;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageExt;

/** RocketMQ's stock client, committing a transaction for each message. It has only a call that blocks. */
public final class TransactionDriver implements Driver {
    private static final int THREADS = 64;

    private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    private final TransactionMQProducer producer = new TransactionMQProducer("load-transactions");

    /** Creates the topics, and reads them back. */
    private final RocketMqDriver plain;

    public TransactionDriver(Settings settings) throws MQClientException {
        plain = new RocketMqDriver(settings);
        producer.setNamesrvAddr(settings.server());
        producer.setSendMsgTimeout(RocketMqDriver.TIMEOUT_MILLIS);
        producer.setTransactionListener(new TransactionListener() {
            @Override
            public LocalTransactionState executeLocalTransaction(Message message, Object argument) {
                return LocalTransactionState.COMMIT_MESSAGE;
            }

            @Override
            public LocalTransactionState checkLocalTransaction(MessageExt message) {
                return LocalTransactionState.COMMIT_MESSAGE;
            }
        });
        producer.start();
    }

    @Override
    public void createTopics(List<String> topics, int queues) throws Exception {
        plain.createTopics(topics, queues);
    }

    @Override
    public void send(String topic, int queue, byte[] body, Consumer<Throwable> done) {
        threads.execute(() -> {
            try {
                done.accept(
                        RocketMqDriver.failureOf(producer.sendMessageInTransaction(new Message(topic, body), null)));
            } catch (MQClientException failure) {
                done.accept(failure);
            }
        });
    }

    @Override
    public AutoCloseable subscribe(List<String> topics, String group, Consumer<ByteBuffer> listener) throws Exception {
        return plain.subscribe(topics, group, listener);
    }

    @Override
    public void close() {
        threads.shutdown();
        producer.shutdown();
        plain.close();
    }
}
