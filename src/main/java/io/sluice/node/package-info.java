/** Runs a whole node inside another program, such as its tests. Part of the public API. */
@NullMarked
package io.sluice.node;

import org.jspecify.annotations.NullMarked;
