/** Finds a queue's batches by offset and by time. Everything here can be rebuilt from the log. Internal. */
@NullMarked
package io.sluice.store.index;

import org.jspecify.annotations.NullMarked;
