/** What operations return. The names of components and constants are those of the HTTP API, for good. Internal. */
@NullMarked
package io.sluice.ops.view;

import org.jspecify.annotations.NullMarked;
