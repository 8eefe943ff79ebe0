/** The name server: it tells clients, from memory, where topics are. Internal. */
@NullMarked
package io.sluice.namesrv;

import org.jspecify.annotations.NullMarked;
