/** Internal. What is being served now, as brokers publish it and name servers read it, and a node's cluster. */
@NullMarked
package io.sluice.cluster;

import org.jspecify.annotations.NullMarked;
