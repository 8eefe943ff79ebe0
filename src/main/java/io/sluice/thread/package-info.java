/** Named threads, waits, and the clock that they go by. Internal. */
@NullMarked
package io.sluice.thread;

import org.jspecify.annotations.NullMarked;
