/** What is being served now, as brokers publish it and name servers read it. Internal. */
@NullMarked
package io.sluice.cluster;

import org.jspecify.annotations.NullMarked;
