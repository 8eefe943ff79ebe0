/** The records and files that the commit log and the catalog's journal are both made of. Internal. */
@NullMarked
package io.sluice.store.format;

import org.jspecify.annotations.NullMarked;
