/** Internal. Named threads, blocking waits and clocks. */
@NullMarked
package io.sluice.thread;

import org.jspecify.annotations.NullMarked;
