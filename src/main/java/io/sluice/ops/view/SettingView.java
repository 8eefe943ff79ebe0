package io.sluice.ops.view;

import io.sluice.config.Scope;
import io.sluice.config.Source;
import org.jspecify.annotations.Nullable;

/**
 * One setting, as it is in effect.
 *
 * @param value as it was written; null if it has none
 * @param meaning the time that a number without a unit stands for, such as {@code 10ms}
 * @param place the file and line, the variable, or the like
 * @param afterRestart the value in the node's file, if that has been edited and the edit needs a restart
 */
public record SettingView(
        String name,
        @Nullable String value,
        @Nullable String meaning,
        Source.Kind source,
        String place,
        Scope scope,
        @Nullable String defaultValue,
        @Nullable String afterRestart,
        String description) {}
