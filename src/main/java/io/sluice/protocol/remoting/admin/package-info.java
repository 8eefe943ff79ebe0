/** The requests of mqadmin and DefaultMQAdminExt, translated into the operations that the HTTP API uses. Internal. */
@NullMarked
package io.sluice.protocol.remoting.admin;

import org.jspecify.annotations.NullMarked;
