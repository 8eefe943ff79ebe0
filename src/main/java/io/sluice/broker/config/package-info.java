/** A broker's settings. */
@NullMarked
package io.sluice.broker.config;

import org.jspecify.annotations.NullMarked;
