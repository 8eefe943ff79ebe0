/** RocketMQ 5's gRPC protocol. Any node serves every broker's queues, through the {@code Gateway}. */
@NullMarked
package io.sluice.protocol.grpc;

import org.jspecify.annotations.NullMarked;
