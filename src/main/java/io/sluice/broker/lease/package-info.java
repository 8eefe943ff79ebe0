/**
 * Leasing messages for a time: to the members of shared groups, and to those who consume over HTTP. The broker holds
 * the queues. Whoever passes the requests on keeps nothing, so its death loses nothing. Internal.
 */
@NullMarked
package io.sluice.broker.lease;

import org.jspecify.annotations.NullMarked;
