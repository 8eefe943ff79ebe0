/** Serves clients that reach every broker through one node, by passing their calls to the other nodes. */
@NullMarked
package io.sluice.broker.gateway;

import org.jspecify.annotations.NullMarked;
