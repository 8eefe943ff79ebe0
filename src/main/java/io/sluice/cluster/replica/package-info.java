/** Internal. Replication of a broker's log: the in-sync replicas, the high watermark, and the choice of a master. */
@NullMarked
package io.sluice.cluster.replica;

import org.jspecify.annotations.NullMarked;
