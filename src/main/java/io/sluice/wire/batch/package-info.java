/** A batch of messages, which has the same bytes on the wire and in the log. Internal. */
@NullMarked
package io.sluice.wire.batch;

import org.jspecify.annotations.NullMarked;
