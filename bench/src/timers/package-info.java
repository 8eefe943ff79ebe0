/** The client of {@code bench/timers}. */
package timers;
