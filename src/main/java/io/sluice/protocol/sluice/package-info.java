/** The Sluice protocol on a broker: it decodes calls, passes them to the broker's API, and encodes the results. */
@NullMarked
package io.sluice.protocol.sluice;

import org.jspecify.annotations.NullMarked;
