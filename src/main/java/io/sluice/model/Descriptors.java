package io.sluice.model;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The {@link Descriptor}s of a record of settings, in the order of its components. A component that is itself such a
 * record adds its own. The record stays a plain one, so code reads a setting as a field.
 */
public final class Descriptors {
    private static final ClassValue<Descriptors> OF_TYPE = new ClassValue<>() {
        @Override
        protected Descriptors computeValue(Class<?> type) {
            return reflect(() -> new Descriptors(type));
        }
    };

    private interface Reflection<T extends @Nullable Object> {
        T run() throws ReflectiveOperationException;
    }

    private final List<RecordComponent> components;
    private final Constructor<?> constructor;
    private final List<Descriptor<?>> all = new ArrayList<>();

    /** By a setting's name: its component, or the one that holds it. */
    private final Map<String, RecordComponent> places = new HashMap<>();

    private Descriptors(Class<?> type) throws ReflectiveOperationException {
        components = List.of(type.getRecordComponents());
        constructor = type.getDeclaredConstructor(
                components.stream().map(RecordComponent::getType).toArray(Class<?>[]::new));
        Map<String, Descriptor<?>> declared = new HashMap<>();
        for (Field field : type.getFields()) {
            if (field.getType() == Descriptor.class && field.get(null) instanceof Descriptor<?> descriptor) {
                declared.put(descriptor.name(), descriptor);
            }
        }
        for (RecordComponent component : components) {
            Descriptor<?> own = declared.remove(component.getName());
            List<Descriptor<?>> found =
                    own != null ? List.of(own) : areIn(component.getType()) ? of(component.getType()).all : List.of();
            all.addAll(found);
            found.forEach(descriptor -> places.put(descriptor.name(), component));
        }
        if (!declared.isEmpty()) {
            throw new IllegalStateException(type + " has no components for " + declared.keySet());
        }
    }

    public static Descriptors of(Class<?> type) {
        return OF_TYPE.get(type);
    }

    /** Whether that is a record of settings. */
    public static boolean areIn(Class<?> type) {
        return Arrays.stream(type.getFields()).anyMatch(field -> field.getType() == Descriptor.class);
    }

    public static <R extends Record> R defaults(Class<R> type) {
        Map<String, @Nullable Object> values = new HashMap<>();
        of(type).all.forEach(descriptor -> values.put(descriptor.name(), descriptor.defaultValue()));
        return type.cast(of(type).build(null, values));
    }

    /** A copy with these components changed. */
    @SuppressWarnings("unchecked") // a record's class is final
    public static <R extends Record> R with(R settings, Map<String, ? extends @Nullable Object> changes) {
        return (R) of(settings.getClass()).build(settings, changes);
    }

    public List<Descriptor<?>> all() {
        return List.copyOf(all);
    }

    public List<String> names() {
        return all.stream().map(Descriptor::name).toList();
    }

    public @Nullable Descriptor<?> find(String name) {
        return all.stream()
                .filter(descriptor -> descriptor.name().equals(name))
                .findAny()
                .orElse(null);
    }

    public RecordComponent componentOf(String name) {
        RecordComponent place = placeOf(name);
        return place.getName().equals(name) ? place : of(place.getType()).componentOf(name);
    }

    @Nullable
    Object valueOf(String name, Object settings) {
        RecordComponent place = placeOf(name);
        Object value = read(place, settings);
        return place.getName().equals(name) ? value : of(place.getType()).valueOf(name, Objects.requireNonNull(value));
    }

    private RecordComponent placeOf(String name) {
        return Objects.requireNonNull(places.get(name), () -> constructor.getName() + " has no setting " + name);
    }

    private Object build(@Nullable Object was, Map<String, ? extends @Nullable Object> changes) {
        List<@Nullable Object> values = new ArrayList<>();
        for (RecordComponent component : components) {
            Object old = was == null ? null : read(component, was);
            boolean holdsOthers = !places.containsKey(component.getName()) && places.containsValue(component);
            if (changes.containsKey(component.getName())) {
                values.add(changes.get(component.getName()));
            } else {
                values.add(holdsOthers ? of(component.getType()).build(old, changes) : old);
            }
        }
        return reflect(() -> constructor.newInstance(values.toArray()));
    }

    private static @Nullable Object read(RecordComponent component, Object settings) {
        return reflect(() -> component.getAccessor().invoke(settings));
    }

    private static <T extends @Nullable Object> T reflect(Reflection<T> step) {
        try {
            return step.run();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
