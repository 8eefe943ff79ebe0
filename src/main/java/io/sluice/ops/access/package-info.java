/** Users, tokens and quotas, and the audit log. */
@NullMarked
package io.sluice.ops.access;

import org.jspecify.annotations.NullMarked;
