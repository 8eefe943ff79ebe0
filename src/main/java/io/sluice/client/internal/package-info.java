/** Puts the client's parts together. Internal. */
@NullMarked
package io.sluice.client.internal;

import org.jspecify.annotations.NullMarked;
