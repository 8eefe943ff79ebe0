/** The policy for consumers that the broker assigns queues to, and streams them against credit. */
@NullMarked
package io.sluice.broker.stream;

import org.jspecify.annotations.NullMarked;
