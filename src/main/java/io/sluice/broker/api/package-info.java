/** All that a protocol sees of a broker: small interfaces and their values, with no frames and no log records. */
@NullMarked
package io.sluice.broker.api;

import org.jspecify.annotations.NullMarked;
