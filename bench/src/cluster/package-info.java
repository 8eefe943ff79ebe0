/** The measurements behind {@code bench/cluster}. Internal. */
package cluster;
