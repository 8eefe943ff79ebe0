/** The client of {@code bench/archive}. */
package archive;
