/** Internal. A node's view of its cluster: the live brokers, their open queues, and the routes made from them. */
@NullMarked
package io.sluice.cluster;

import org.jspecify.annotations.NullMarked;
