package io.sluice.ops.view;

/** A broker that gave no answer. Whatever is shown beside it leaves that broker out. */
public record BrokerError(String broker, String error) {}
