package io.sluice.admin.api;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.admin.body.Json;
import io.sluice.catalog.GroupSettings;
import io.sluice.catalog.common.TopicSettings;
import io.sluice.model.Descriptor;
import io.sluice.model.Descriptors;
import io.sluice.model.Domain;
import io.sluice.model.SubscriptionSettings;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the console makes its fields for settings from. */
record SettingFields(List<Field> topic, List<Field> group, List<Field> subscription) {
    /** As in {@link Descriptor}. It is shown only while the setting {@code onlyIf} has the value {@code is}. */
    record Field(
            String name,
            Domain.Kind kind,
            String label,
            String help,
            @Nullable JsonNode byDefault,
            @Nullable String whenUnset,
            @Nullable List<String> choices,
            @Nullable String onlyIf,
            @Nullable String is) {}

    static SettingFields describe() {
        return new SettingFields(of(TopicSettings.class), of(GroupSettings.class), of(SubscriptionSettings.class));
    }

    private static List<Field> of(Class<? extends Record> type) {
        Descriptors settings = Descriptors.of(type);
        return settings.all().stream()
                .map(setting ->
                        field(setting, settings.componentOf(setting.name()).getType()))
                .toList();
    }

    private static Field field(Descriptor<?> setting, Class<?> type) {
        Descriptor.Condition onlyIf = setting.onlyIf();
        return new Field(
                setting.name(),
                setting.domain().kind(),
                setting.label(),
                setting.help(),
                setting.defaultValue() == null ? null : Json.tree(setting.defaultValue()),
                setting.whenUnset(),
                type.isEnum() ? Json.names(type) : null,
                onlyIf == null ? null : onlyIf.setting().name(),
                onlyIf == null ? null : Json.name(onlyIf.value()));
    }
}
