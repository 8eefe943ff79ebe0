/** The ways to change the catalog. Each is a pure function, and builds its change in a {@code Draft}. Internal. */
@NullMarked
package io.sluice.catalog.command;

import org.jspecify.annotations.NullMarked;
