/**
 * A broker's state, which is a fold over its log. Only the writer changes it, and only with records that are
 * committed. Internal.
 */
@NullMarked
package io.sluice.store.state;

import org.jspecify.annotations.NullMarked;
