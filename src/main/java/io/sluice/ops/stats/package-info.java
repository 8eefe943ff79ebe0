/** The brokers' rates, sizes and histories, added up. Internal. */
@NullMarked
package io.sluice.ops.stats;

import org.jspecify.annotations.NullMarked;
