package io.sluice.catalog.common;

import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import io.sluice.model.BadSetting;
import io.sluice.model.Descriptor;
import io.sluice.model.Descriptors;
import io.sluice.model.Text;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A change to a record of settings: each gets a value, is cleared, or stays as it is. Every value in it has been
 * checked. In JSON the values are fields, and {@code clear} lists the names of the others.
 */
@JsonSerialize(using = PatchJson.Writer.class)
@JsonDeserialize(using = PatchJson.Reader.class)
public final class Patch<R extends Record> {
    public static final String CLEAR = "clear";

    private final Class<R> type;

    /** By name. Null clears the setting. */
    private final Map<String, @Nullable Object> changes;

    private Patch(Class<R> type, Map<String, @Nullable Object> changes) {
        this.type = type;
        this.changes = changes;
    }

    /** It changes nothing. */
    public static <R extends Record> Patch<R> of(Class<R> type) {
        return new Patch<>(type, Map.of());
    }

    /** It gives the defaults those values. */
    public static <R extends Record> Patch<R> leadingTo(Class<R> type, R settings) {
        Map<String, @Nullable Object> changes = new HashMap<>();
        for (Descriptor<?> setting : Descriptors.of(type).all()) {
            if (!Objects.equals(setting.valueIn(settings), setting.defaultValue())) {
                changes.put(setting.name(), setting.valueIn(settings));
            }
        }
        return new Patch<>(type, changes);
    }

    /** Null leaves the setting as it is. Throws a {@link BadSetting}. */
    public <T> Patch<R> set(Descriptor<T> setting, @Nullable T value) {
        if (value == null) {
            return this;
        }
        return with(
                setting.name(),
                value.equals(setting.unsetBy())
                        ? null
                        : setting.domain().check().apply(setting.name(), value));
    }

    public Patch<R> clear(Descriptor<?> setting) {
        return clear(setting.name());
    }

    /** Throws a {@link BadSetting}. */
    public Patch<R> clear(String name) {
        List<String> names = Descriptors.of(type).names();
        if (!names.contains(name)) {
            throw new BadSetting(
                    CLEAR, "names %s. The settings are %s.".formatted(Text.quote(name), String.join(", ", names)));
        }
        if (changes.get(name) != null) {
            throw new BadSetting(CLEAR, "names a setting that is also given a value.");
        }
        return with(name, null);
    }

    /** It also clears every setting that it does not mention. */
    public Patch<R> clearingTheRest() {
        Map<String, @Nullable Object> all = new HashMap<>(changes);
        Descriptors.of(type).names().forEach(name -> all.putIfAbsent(name, null));
        return new Patch<>(type, all);
    }

    /** It leaves that setting as it is. */
    public Patch<R> without(Descriptor<?> setting) {
        Map<String, @Nullable Object> rest = new HashMap<>(changes);
        rest.remove(setting.name());
        return new Patch<>(type, rest);
    }

    /** Whether it sets or clears the setting. */
    public boolean touches(Descriptor<?> setting) {
        return changes.containsKey(setting.name());
    }

    /** The value that it gives the setting, if it gives one. */
    @SuppressWarnings("unchecked") // it was put there under this descriptor
    public <T> @Nullable T find(Descriptor<T> setting) {
        return (T) changes.get(setting.name());
    }

    public boolean isEmpty() {
        return changes.isEmpty();
    }

    public R applyTo(R was) {
        Map<String, @Nullable Object> values = new HashMap<>();
        touched()
                .forEach(
                        (setting, value) -> values.put(setting.name(), value == null ? setting.defaultValue() : value));
        return Descriptors.with(was, values);
    }

    public R applyToDefaults() {
        return applyTo(Descriptors.defaults(type));
    }

    /** In the order of their declaration. */
    Map<Descriptor<?>, @Nullable Object> touched() {
        Map<Descriptor<?>, @Nullable Object> touched = new LinkedHashMap<>();
        Descriptors.of(type).all().stream()
                .filter(this::touches)
                .forEach(setting -> touched.put(setting, find(setting)));
        return touched;
    }

    private Patch<R> with(String name, @Nullable Object value) {
        if (Descriptors.of(type).find(name) == null) {
            throw new IllegalArgumentException(type + " has no setting " + name);
        }
        Map<String, @Nullable Object> more = new HashMap<>(changes);
        more.put(name, value);
        return new Patch<>(type, more);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Patch<?> patch && type == patch.type && changes.equals(patch.changes);
    }

    @Override
    public int hashCode() {
        return changes.hashCode();
    }
}
