/** The Sluice client's calls to a broker, and the streams that it pushes back. Internal. */
@NullMarked
package io.sluice.broker.calls;

import org.jspecify.annotations.NullMarked;
