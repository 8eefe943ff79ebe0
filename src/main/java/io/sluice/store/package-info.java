/** Everything that is kept on the disk: the commit log with its threads, and the catalog's journal. Internal. */
@NullMarked
package io.sluice.store;

import org.jspecify.annotations.NullMarked;
