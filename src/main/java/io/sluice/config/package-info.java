/** Typed settings, and the reader of {@code broker.conf} files, environment variables and flags. Internal. */
@NullMarked
package io.sluice.config;

import org.jspecify.annotations.NullMarked;
