/** RocketMQ's remoting protocol. It only translates: every feature lives in the packages above it. Internal. */
@NullMarked
package io.sluice.protocol.remoting;

import org.jspecify.annotations.NullMarked;
