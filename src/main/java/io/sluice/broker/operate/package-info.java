/** Internal. The calls that operators and other nodes make to a broker, and their requests and responses. */
@NullMarked
package io.sluice.broker.operate;

import org.jspecify.annotations.NullMarked;
