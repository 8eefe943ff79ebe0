/** The {@code sluice} command. Internal. */
@NullMarked
package io.sluice.cli;

import org.jspecify.annotations.NullMarked;
