/** Typed messages in JSON. Only this package of the client needs Jackson, which the application brings. */
@NullMarked
package io.sluice.client.jackson;

import org.jspecify.annotations.NullMarked;
