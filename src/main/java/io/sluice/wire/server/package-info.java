/** The listening side of the framing, which name servers and brokers share. Internal. */
@NullMarked
package io.sluice.wire.server;

import org.jspecify.annotations.NullMarked;
