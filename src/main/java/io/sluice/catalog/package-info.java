/**
 * What should exist: topics, groups, subscriptions, brokers and cluster-wide settings, as immutable records. A record's
 * version is the index of the change that last wrote it. The names of the records' components are stored, and never
 * change. Internal.
 */
@NullMarked
package io.sluice.catalog;

import org.jspecify.annotations.NullMarked;
