/** All file access, behind one small interface so that tests can cut the power. Internal. */
@NullMarked
package io.sluice.store.disk;

import org.jspecify.annotations.NullMarked;
