/** Internal. How a node joins a cluster, follows the catalog, submits commands to the leader, and acts as leader. */
@NullMarked
package io.sluice.cluster.member;

import org.jspecify.annotations.NullMarked;
