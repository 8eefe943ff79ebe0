package io.sluice.wire.call;

/**
 * Creates a topic unless it exists. One that exists is left as it is.
 *
 * @param queues on each broker; 0 leaves it to the template
 * @param firstSend whether a send needs the topic, which {@code autoCreateTopicEnable} governs, or the application
 *     asked for it outright
 * @param clientId for the audit entry
 */
public record CreateTopicRequest(String topic, int queues, boolean firstSend, String clientId) implements RecordBody {}
