/** Recalling delayed messages. */
@NullMarked
package io.sluice.broker.recall;

import org.jspecify.annotations.NullMarked;
