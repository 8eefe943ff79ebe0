/**
 * Internal. Blocking calls between nodes, on the catalog's port. They use plain sockets and threads, because Raft calls
 * them from threads of its own, and because they must work before the clustered Vert.x exists and while it is split.
 */
@NullMarked
package io.sluice.cluster.peer;

import org.jspecify.annotations.NullMarked;
