/** Names, messages, routes and errors: plain, immutable values. Part of the public API. */
@NullMarked
package io.sluice.model;

import org.jspecify.annotations.NullMarked;
