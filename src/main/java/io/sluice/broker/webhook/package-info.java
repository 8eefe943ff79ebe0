/** Internal. Reads for the groups that are in proxy mode, and posts their messages to their URLs. */
@NullMarked
package io.sluice.broker.webhook;

import org.jspecify.annotations.NullMarked;
