/** Internal. Authentication, authorization and quotas, for all protocols. */
@NullMarked
package io.sluice.security;

import org.jspecify.annotations.NullMarked;
