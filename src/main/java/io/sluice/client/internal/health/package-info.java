/** Finds out whether a client can reach its cluster. */
@NullMarked
package io.sluice.client.internal.health;

import org.jspecify.annotations.NullMarked;
