/** Starts RocketMQ's servers for {@code bench/peer}. */
package peer;
