/** How a node divides its heap among the things that grow, and sizes itself to its machine. Internal. */
@NullMarked
package io.sluice.heap;

import org.jspecify.annotations.NullMarked;
