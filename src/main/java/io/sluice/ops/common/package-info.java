/** What the operations share: dry runs, paging, and asking several brokers. */
@NullMarked
package io.sluice.ops.common;

import org.jspecify.annotations.NullMarked;
