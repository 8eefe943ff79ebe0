package io.sluice.broker.delivery;

/** The most to deliver from one read. The first message comes whatever its size. */
public record FetchLimits(int messages, int bytes) {}
