/** Consumer groups: who is in them, who has which queue, and how far they have got. Internal. */
@NullMarked
package io.sluice.broker.group;

import org.jspecify.annotations.NullMarked;
