/** The policy for consumers that assign queues themselves and keep their own position, as RocketMQ's do. */
@NullMarked
package io.sluice.broker.pull;

import org.jspecify.annotations.NullMarked;
