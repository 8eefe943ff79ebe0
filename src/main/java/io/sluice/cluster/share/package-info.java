/** Internal. How nodes share what their brokers serve: entries in Hazelcast's maps, and leases on the event bus. */
@NullMarked
package io.sluice.cluster.share;

import org.jspecify.annotations.NullMarked;
