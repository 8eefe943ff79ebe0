/** Reading messages without blocking an event loop, and without outrunning the consumer. Internal. */
@NullMarked
package io.sluice.broker.fetch;

import org.jspecify.annotations.NullMarked;
