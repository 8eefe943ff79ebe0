/** The ways to change the catalog, each a pure function. Internal. */
@NullMarked
package io.sluice.catalog.command;

import org.jspecify.annotations.NullMarked;
