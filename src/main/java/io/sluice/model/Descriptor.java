package io.sluice.model;

import java.util.Collections;
import org.jspecify.annotations.Nullable;

/**
 * One setting of a topic, a group or a subscription. It is a public constant of the record that has a component of its
 * name, where {@link Descriptors} finds it. Validation, patches, the API's schema, the CLI's option and table, the
 * console's field, manifests and the wire forms all follow from it.
 *
 * @param defaultValue what it has while it is not set
 * @param unsetBy a value outside its domain, which unsets it
 * @param whenUnset words for people on what holds while it is not set
 * @param alias a second name for its option in the CLI
 * @param onlyIf the choice without which it has no effect
 */
public record Descriptor<T>(
        String name,
        Domain<T> domain,
        String label,
        String help,
        @Nullable T defaultValue,
        @Nullable T unsetBy,
        @Nullable String whenUnset,
        @Nullable String alias,
        @Nullable Condition onlyIf) {

    public record Condition(Descriptor<?> setting, Enum<?> value) {}

    public static <T> Builder<T> of(String name, Domain<T> domain) {
        return new Builder<>(name, domain);
    }

    public @Nullable Object valueIn(Record settings) {
        return Descriptors.of(settings.getClass()).valueOf(name, settings);
    }

    public boolean hasEffectIn(Record settings) {
        return onlyIf == null || onlyIf.value().equals(onlyIf.setting().valueIn(settings));
    }

    /** A copy with this value, which is not checked. */
    public <R extends Record> R setIn(R settings, @Nullable T value) {
        return Descriptors.with(settings, Collections.singletonMap(name, value));
    }

    public static final class Builder<T> {
        private final String name;
        private final Domain<T> domain;
        private @Nullable T defaultValue;
        private @Nullable T unsetBy;
        private @Nullable String whenUnset;
        private @Nullable String alias;
        private @Nullable Condition onlyIf;

        private Builder(String name, Domain<T> domain) {
            this.name = name;
            this.domain = domain;
        }

        public Builder<T> byDefault(T value) {
            defaultValue = value;
            return this;
        }

        public Builder<T> unsetBy(T value) {
            unsetBy = value;
            return this;
        }

        public Builder<T> whenUnset(String words) {
            whenUnset = words;
            return this;
        }

        public Builder<T> alias(String option) {
            alias = option;
            return this;
        }

        public <E extends Enum<E>> Builder<T> onlyIf(Descriptor<E> setting, E value) {
            onlyIf = new Condition(setting, value);
            return this;
        }

        /** The console's dictionary has these, and the words of {@link #whenUnset}, in Chinese. */
        public Descriptor<T> describe(String label, String help) {
            return new Descriptor<>(name, domain, label, help, defaultValue, unsetBy, whenUnset, alias, onlyIf);
        }
    }
}
