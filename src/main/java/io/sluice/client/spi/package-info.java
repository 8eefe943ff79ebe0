/** What a library for metrics or tracing implements, to follow the work of a client. */
@NullMarked
package io.sluice.client.spi;

import org.jspecify.annotations.NullMarked;
