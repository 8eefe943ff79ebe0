/** Internal. The server side of the framing, which name servers and brokers share. */
@NullMarked
package io.sluice.wire.server;

import org.jspecify.annotations.NullMarked;
