/** The topics that this broker serves: it follows the catalog, opens their queues and publishes them. Internal. */
@NullMarked
package io.sluice.broker.topic;

import org.jspecify.annotations.NullMarked;
