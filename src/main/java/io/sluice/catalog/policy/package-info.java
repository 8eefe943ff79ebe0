/**
 * Internal. The catalog's records of who may have which topics: rules, templates and limits; and the settings of
 * alerts.
 */
@NullMarked
package io.sluice.catalog.policy;

import org.jspecify.annotations.NullMarked;
