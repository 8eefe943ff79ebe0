/** The bytes that clients and servers share. Internal. */
@NullMarked
package io.sluice.wire;

import org.jspecify.annotations.NullMarked;
