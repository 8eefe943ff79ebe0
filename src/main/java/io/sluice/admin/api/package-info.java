/** The server, its endpoints (a class for each subject), and the OpenAPI document. Internal. */
@NullMarked
package io.sluice.admin.api;

import org.jspecify.annotations.NullMarked;
