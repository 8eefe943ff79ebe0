/** Internal. Messages that wait for an outcome: from their producer, from one that is asked, or from an operator. */
@NullMarked
package io.sluice.broker.transaction;

import org.jspecify.annotations.NullMarked;
