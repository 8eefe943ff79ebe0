/** Storing messages. Internal. */
@NullMarked
package io.sluice.broker.send;

import org.jspecify.annotations.NullMarked;
