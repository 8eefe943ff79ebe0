/** The HTTP API: a thin layer over {@code ops}, with health checks and metrics. Internal. */
@NullMarked
package io.sluice.admin;

import org.jspecify.annotations.NullMarked;
