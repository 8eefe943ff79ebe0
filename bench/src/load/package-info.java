/** The load generator behind {@code bench/load}, and a driver for each client library. Internal. */
package load;
