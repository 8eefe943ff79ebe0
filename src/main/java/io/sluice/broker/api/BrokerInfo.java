package io.sluice.broker.api;

import java.time.Duration;
import java.time.InstantSource;
import java.util.List;

/** @param clock by which messages are stored and come due */
public record BrokerInfo(
        String cluster, String name, int maxMessageBytes, List<Duration> delayLevels, InstantSource clock) {}
