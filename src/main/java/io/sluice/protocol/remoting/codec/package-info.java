/** RocketMQ's codes, and the forms of its headers, bodies, messages and handles. Internal. */
@NullMarked
package io.sluice.protocol.remoting.codec;

import org.jspecify.annotations.NullMarked;
