/** A broker's ports. Each protocol is a package below this one. */
@NullMarked
package io.sluice.protocol;

import org.jspecify.annotations.NullMarked;
