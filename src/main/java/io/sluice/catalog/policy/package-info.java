/** Internal. The catalog's records of who may have which topics: rules, templates, requests and the baseline. */
@NullMarked
package io.sluice.catalog.policy;

import org.jspecify.annotations.NullMarked;
