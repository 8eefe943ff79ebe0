/** Keyed hashes, and the certificates of TLS. Internal. */
@NullMarked
package io.sluice.wire.crypto;

import org.jspecify.annotations.NullMarked;
