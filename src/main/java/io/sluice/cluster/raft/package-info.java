/** Internal. A voter's part in replicating the catalog, and all use of Apache Ratis. */
@NullMarked
package io.sluice.cluster.raft;

import org.jspecify.annotations.NullMarked;
