/** Internal. Calls to another node, or to its broker, over the event bus. */
@NullMarked
package io.sluice.cluster.bus;

import org.jspecify.annotations.NullMarked;
