/**
 * The commit log's logic: writing, reading, recovery and retention. It starts no thread and is given its clock and its
 * disk, so a test can drive it step by step. Internal.
 */
@NullMarked
package io.sluice.store.log;

import org.jspecify.annotations.NullMarked;
