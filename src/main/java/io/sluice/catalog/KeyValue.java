package io.sluice.catalog;

/** An entry of the key-value store that RocketMQ's name servers offer to tools and applications. */
public record KeyValue(String namespace, String key, String value) {
    /** Its keys are the names of ordered topics, and its values say which queues their producers use. */
    public static final String ORDER_NAMESPACE = "ORDER_TOPIC_CONFIG";

    /** A namespace has no space in it. */
    public static String idOf(String namespace, String key) {
        return namespace + " " + key;
    }

    public String id() {
        return idOf(namespace, key);
    }
}
