/** Internal. Single requests to a named broker, repeated until they are answered, and what brokers ask back. */
@NullMarked
package io.sluice.client.internal.retry;

import org.jspecify.annotations.NullMarked;
