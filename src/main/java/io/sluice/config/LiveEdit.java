package io.sluice.config;

import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.Text;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A change of settings that came over the network, with every key and value checked.
 *
 * @param set values as they were written, by key
 */
public record LiveEdit(Map<String, String> set, List<String> unset) {
    private static final int MAX_VALUE_LENGTH = 256;

    /** Throws {@code INVALID_REQUEST} for the first key or value that cannot be used. */
    public LiveEdit {
        if (set.isEmpty() && unset.isEmpty()) {
            throw refusal("No setting is named.");
        }
        set.forEach((key, value) -> check(changeable(key), value));
        for (String key : unset) {
            changeable(key);
            if (set.containsKey(key)) {
                throw refusal(key + " is both set and unset.");
            }
        }
        set = Collections.unmodifiableMap(new TreeMap<>(set));
        unset = unset.stream().distinct().toList();
    }

    /** The setting of that name. It throws if there is none, with the nearest. */
    public static Setting<?> known(String key) {
        return Keys.named(key).orElseThrow(() -> refusal(whyUnknown(key)));
    }

    public <T> Optional<T> find(Setting<T> setting) {
        return Optional.ofNullable(set.get(setting.name())).map(setting::parse);
    }

    public boolean unsets(Setting<?> setting) {
        return unset.contains(setting.name());
    }

    /** The keys that it names in that scope. */
    public List<String> keysIn(Scope scope) {
        return Stream.concat(set.keySet().stream(), unset.stream())
                .filter(key -> Keys.scopeOf(known(key)) == scope)
                .toList();
    }

    /** A node's overrides after this edit. */
    public Map<String, String> applyTo(Map<String, String> overrides) {
        Map<String, String> after = new TreeMap<>(overrides);
        keysIn(Scope.NODE).forEach(key -> after.compute(key, (same, was) -> set.get(key)));
        return after;
    }

    private static Setting<?> changeable(String key) {
        Setting<?> setting = known(key);
        return switch (Keys.scopeOf(setting)) {
            case CLUSTER, NODE -> setting;
            case FILE -> throw refusal(key + " cannot be changed over the network. Edit the node's settings file.");
            case START -> throw refusal(key + " cannot change while a node runs. Edit its settings, and restart it.");
        };
    }

    private static void check(Setting<?> setting, String value) {
        if (value.length() > MAX_VALUE_LENGTH) {
            throw refusal("%s: a value has at most %s characters.".formatted(setting, MAX_VALUE_LENGTH));
        }
        try {
            setting.parse(value);
        } catch (IllegalArgumentException e) {
            throw refusal(setting + ": " + e.getMessage());
        }
    }

    private static String whyUnknown(String key) {
        if (IgnoredKeys.names().contains(key) || UnsupportedKeys.names().contains(key)) {
            return key + " is a setting of RocketMQ's that Sluice does not have.";
        }
        return Text.quote(key) + " is not a setting."
                + Spelling.nearest(key)
                        .map(name -> " Did you mean " + name + "?")
                        .orElse("");
    }

    private static SluiceException refusal(String reason) {
        return ErrorCode.INVALID_REQUEST.exception(reason);
    }
}
