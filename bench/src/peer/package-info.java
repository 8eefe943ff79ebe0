/** Starts RocketMQ's broker and its gRPC proxy for {@code bench/peer}. */
package proxy;
