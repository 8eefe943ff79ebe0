package load;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A client library under test. Implementations are public and have a public constructor taking {@link Settings}. */
public interface Driver extends AutoCloseable {
    /** Leaves the choice of queue to the client, as for a message without a key. */
    int ANY_QUEUE = -1;

    /**
     * @param server HOST:PORT of the name server or bootstrap broker
     * @param lingerMillis how long a message may wait for others to share its request
     * @param busyQueues how many queues are written at once, and so how many batches are open at once
     * @param extra the {@code --set KEY=VALUE} pairs, whose meaning is up to the driver
     */
    record Settings(String server, int lingerMillis, int busyQueues, Map<String, String> extra) {}

    /** Creates the topics, each with this many queues, and returns when they accept messages. */
    void createTopics(List<String> topics, int queues) throws Exception;

    /**
     * Starts a send. Only one thread calls this, and the driver may keep {@code body}. Unless this throws, {@code done}
     * is called once, on any thread: with null if the broker acknowledged the message, otherwise with the failure.
     */
    void send(String topic, int queue, byte[] body, Consumer<Throwable> done) throws Exception;

    /**
     * Reads the topics from their start as a new consumer group, until the result is closed. The listener may be called
     * from many threads; it reads the body from position to limit and does not keep the buffer.
     */
    AutoCloseable subscribe(List<String> topics, String group, Consumer<ByteBuffer> listener) throws Exception;
}
