/**
 * Internal. Single requests to a named broker, which are retried until they are answered, and the connections for them.
 */
@NullMarked
package io.sluice.client.internal.retry;

import org.jspecify.annotations.NullMarked;
