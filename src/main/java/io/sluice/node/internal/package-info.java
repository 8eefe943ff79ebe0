/** Builds a node's parts from its settings, and deploys the verticles. Internal. */
@NullMarked
package io.sluice.node.internal;

import org.jspecify.annotations.NullMarked;
