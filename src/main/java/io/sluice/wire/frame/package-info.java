/** RocketMQ's framing, which both kinds of client use, and the connections that carry it. Internal. */
@NullMarked
package io.sluice.wire.frame;

import org.jspecify.annotations.NullMarked;
