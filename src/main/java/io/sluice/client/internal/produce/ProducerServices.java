package io.sluice.client.internal.produce;

import io.sluice.client.internal.loop.Loop;
import java.util.function.IntConsumer;
import java.util.random.RandomGenerator;

/** The parts that all of one producer's topics and accumulators share. */
record ProducerServices(
        Loop loop,
        ProducerSettings settings,
        Backlog backlog,
        Batcher batcher,
        Pipelines pipelines,
        RandomGenerator random,
        IntConsumer onResent) {}
