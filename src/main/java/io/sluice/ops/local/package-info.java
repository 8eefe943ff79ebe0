/** What a node says of itself, to its own HTTP API and to other nodes. */
@NullMarked
package io.sluice.ops.local;

import org.jspecify.annotations.NullMarked;
