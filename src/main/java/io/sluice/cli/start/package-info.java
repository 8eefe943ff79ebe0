/** The start command: running a node in this process, and its log. */
@NullMarked
package io.sluice.cli.start;

import org.jspecify.annotations.NullMarked;
