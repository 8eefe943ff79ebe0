/** The JSON bodies of the HTTP API, whose field names never change, and how they are read and written. Internal. */
@NullMarked
package io.sluice.admin.body;

import org.jspecify.annotations.NullMarked;
