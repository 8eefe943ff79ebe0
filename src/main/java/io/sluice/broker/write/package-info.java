/** The way from an event loop to the log's writer and back, and the back-pressure on it. Internal. */
@NullMarked
package io.sluice.broker.write;

import org.jspecify.annotations.NullMarked;
