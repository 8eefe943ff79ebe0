/** A broker's part in removing queues: it closes them, waits for their readers and tells the catalog. Internal. */
@NullMarked
package io.sluice.broker.move;

import org.jspecify.annotations.NullMarked;
