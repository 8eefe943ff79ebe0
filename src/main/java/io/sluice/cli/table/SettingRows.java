package io.sluice.cli.table;

import io.sluice.cli.terminal.Table;
import io.sluice.config.Units;
import io.sluice.model.Descriptor;
import io.sluice.model.Descriptors;
import io.sluice.model.Domain;
import io.sluice.model.Text;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The rows that show a record of settings. */
final class SettingRows {
    private SettingRows() {}

    /** Those that have no effect, or are unset, empty or off, are left out. */
    static void add(Record settings, Table table) {
        for (Descriptor<?> setting : Descriptors.of(settings.getClass()).all()) {
            Object value = setting.valueIn(settings);
            if (setting.hasEffectIn(settings) && !Boolean.FALSE.equals(value)) {
                table.rowIfAny(setting.label(), text(setting, value));
            }
        }
    }

    static String text(Descriptor<?> setting, @Nullable Object value) {
        if (value == null || (value.equals(setting.defaultValue()) && setting.whenUnset() != null)) {
            return "";
        }
        return switch (setting.domain().kind()) {
            case DURATION -> duration(value);
            case RETENTION -> value.equals(Domain.UNLIMITED) ? "unlimited" : duration(value);
            case SIZE -> Text.bytes((Long) value);
            case DURATIONS ->
                ((List<?>) value).stream().map(SettingRows::duration).collect(Collectors.joining(","));
            case PAIRS ->
                ((Map<?, ?>) value).entrySet().stream().map(Object::toString).collect(Collectors.joining(","));
            default -> value instanceof List<?> list && list.isEmpty() ? "" : Table.text(value);
        };
    }

    private static String duration(Object millis) {
        return Units.formatDuration(Duration.ofMillis((Long) millis));
    }
}
