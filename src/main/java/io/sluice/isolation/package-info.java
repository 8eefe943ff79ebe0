/** Keeps code that cannot be relocated apart from an application's own libraries. Internal. */
@NullMarked
package io.sluice.isolation;

import org.jspecify.annotations.NullMarked;
