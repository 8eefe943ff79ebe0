/** Internal. How a node joins a cluster, follows its catalog, asks its leader for changes and leads in its turn. */
@NullMarked
package io.sluice.cluster.member;

import org.jspecify.annotations.NullMarked;
