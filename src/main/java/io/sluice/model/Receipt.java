package io.sluice.model;

/**
 * A broker's acknowledgement: the message is stored, and this is where.
 *
 * @param offset -1 for a delayed message, which gets one when it is due
 */
public record Receipt(String messageId, String topic, String broker, int queue, long offset) {}
