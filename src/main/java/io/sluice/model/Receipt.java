package io.sluice.model;

/** A broker's acknowledgement: the message is stored, and this is where. */
public record Receipt(String messageId, String topic, String broker, int queue, long offset) {}
