/** How a node divides its heap among the things that grow. Internal. */
@NullMarked
package io.sluice.heap;

import org.jspecify.annotations.NullMarked;
