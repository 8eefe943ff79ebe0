/** The broker: each feature in a sub-package, written once for both protocols. Internal. */
@NullMarked
package io.sluice.broker;

import org.jspecify.annotations.NullMarked;
