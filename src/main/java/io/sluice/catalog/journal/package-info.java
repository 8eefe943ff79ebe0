/** Runs commands one at a time, and makes their changes durable. Internal. */
@NullMarked
package io.sluice.catalog.journal;

import org.jspecify.annotations.NullMarked;
