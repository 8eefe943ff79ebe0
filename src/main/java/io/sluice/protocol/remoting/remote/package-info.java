/** The client's side of RocketMQ's protocol, as far as an import needs it. Every call blocks. Internal. */
@NullMarked
package io.sluice.protocol.remoting.remote;

import org.jspecify.annotations.NullMarked;
