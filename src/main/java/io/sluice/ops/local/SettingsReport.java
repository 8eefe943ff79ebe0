package io.sluice.ops.local;

import io.sluice.catalog.access.Secret;
import io.sluice.config.Keys;
import io.sluice.config.Scope;
import io.sluice.config.Setting;
import io.sluice.config.Settings;
import io.sluice.config.SettingsException;
import io.sluice.config.Source;
import io.sluice.config.UrlAllowList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a node says of its settings, leaving aside what the catalog holds for the whole cluster.
 *
 * @param problems with the overrides that it was asked to try
 */
public record SettingsReport(Map<String, Value> values, List<String> problems) {
    /**
     * One setting. Values are as they were written.
     *
     * @param text null if it has no value
     * @param afterRestart null unless the file has been edited, and the edit needs a restart; empty if it was removed
     */
    public record Value(
            @Nullable String text, Source source, @Nullable String afterRestart) {}

    static SettingsReport of(OwnSettings own, @Nullable Map<String, String> tried) {
        Settings now = own.overridden();
        Map<String, Value> values = new HashMap<>();
        for (Setting<?> setting : Keys.all()) {
            Settings used = Keys.isLive(setting) ? now : own.atStart();
            Optional<String> next = now.text(setting);
            boolean waits = !next.equals(used.text(setting));
            values.put(
                    setting.name(),
                    new Value(
                            used.text(setting).map(text -> shown(setting, text)).orElse(null),
                            used.source(setting),
                            waits ? next.map(text -> shown(setting, text)).orElse("") : null));
        }
        return new SettingsReport(values, tried == null ? List.of() : problems(own.latest(), tried));
    }

    private static String shown(Setting<?> setting, String text) {
        if (Keys.isSecret(setting)) {
            return Secret.HIDDEN.text();
        }
        return Keys.scopeOf(setting) == Scope.FILE && setting.parse(text) instanceof UrlAllowList urls
                ? urls.withoutPaths()
                : text;
    }

    private static List<String> problems(Settings settings, Map<String, String> overrides) {
        try {
            settings.overriddenBy(overrides);
            return List.of();
        } catch (SettingsException e) {
            return e.problems();
        }
    }
}
