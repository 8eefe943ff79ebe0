/** A client's metrics. Only this package of the client needs Micrometer, which the application brings. */
@NullMarked
package io.sluice.client.micrometer;

import org.jspecify.annotations.NullMarked;
