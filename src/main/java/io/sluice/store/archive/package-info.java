/** Where messages go that are kept longer than the log: objects, their stores, and reading them. */
@NullMarked
package io.sluice.store.archive;

import org.jspecify.annotations.NullMarked;
