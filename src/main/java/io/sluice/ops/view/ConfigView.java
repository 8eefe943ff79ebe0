package io.sluice.ops.view;

import io.sluice.catalog.common.Versioned;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The settings of one node.
 *
 * @param node its broker's name, or else its address
 * @param version rises with each change that is made to them over the network
 * @param error why the node did not answer; only the cluster's settings are listed then
 */
public record ConfigView(
        String node,
        long version,
        List<SettingView> settings,
        @Nullable String error) implements Versioned {}
