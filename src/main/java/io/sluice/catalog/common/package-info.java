/** Values that the catalog's records of every kind share. */
@NullMarked
package io.sluice.catalog.common;

import org.jspecify.annotations.NullMarked;
