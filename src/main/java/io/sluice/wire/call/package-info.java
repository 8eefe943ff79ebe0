/**
 * The Sluice client's own requests and the broker's pushes, each a record with a binary body: see {@code RecordBody}. A
 * reader ignores bytes after the fields that it knows, so a later version may add fields at the end of a body.
 * Internal.
 */
@NullMarked
package io.sluice.wire.call;

import org.jspecify.annotations.NullMarked;
