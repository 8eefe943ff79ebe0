/** Trace context through OpenTelemetry. Only this package of the client needs its API, which the application brings. */
@NullMarked
package io.sluice.client.otel;

import org.jspecify.annotations.NullMarked;
