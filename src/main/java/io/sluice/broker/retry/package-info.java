/** Internal. What becomes of a message that a consumer could not handle: a later attempt, or a dead letter. */
@NullMarked
package io.sluice.broker.retry;

import org.jspecify.annotations.NullMarked;
