/** The cursor through which every kind of consumer reads a queue. */
@NullMarked
package io.sluice.broker.delivery;

import org.jspecify.annotations.NullMarked;
