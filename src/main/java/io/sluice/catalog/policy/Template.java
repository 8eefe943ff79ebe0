package io.sluice.catalog.policy;

import io.sluice.catalog.common.Profile;
import io.sluice.catalog.common.Versioned;
import io.sluice.model.Queues;
import org.jspecify.annotations.Nullable;

/**
 * What a rule gives the topics that it creates. It names no brokers, because RocketMQ's clients send a new topic's
 * first messages to all that have {@code TBW102}.
 *
 * @param queues on each broker
 * @param retentionMs null is as long as the brokers keep messages
 */
public record Template(
        String name, long version, Queues queues, @Nullable Long retentionMs, Profile profile) implements Versioned {}
