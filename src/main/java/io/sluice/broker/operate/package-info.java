/** What operators' tools may ask of one broker. Internal. */
@NullMarked
package io.sluice.broker.operate;

import org.jspecify.annotations.NullMarked;
