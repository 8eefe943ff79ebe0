/** What an operator can see and do, in no protocol's terms. Each object belongs to one event loop. Internal. */
@NullMarked
package io.sluice.ops;

import org.jspecify.annotations.NullMarked;
