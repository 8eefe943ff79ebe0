package io.sluice.broker.client;

import io.sluice.broker.api.CallerContext;
import io.sluice.broker.api.NameRegistration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Connections that can be called on, by the names that they answer to. Thread-safe. */
public final class Directory<T> {
    private static final int MAX_NAMES_PER_CONNECTION = 1000;
    private static final int MAX_NAME_LENGTH = 255;

    private final Map<String, List<T>> byName = new ConcurrentHashMap<>();

    /** One connection's names, for its event loop. They go when it closes. */
    private final class Entry implements NameRegistration {
        private final T callee;
        private final Set<String> names = new HashSet<>();
        private boolean closed;

        private Entry(T callee) {
            this.callee = callee;
        }

        @Override
        public void add(String name) {
            boolean fits = name.length() <= MAX_NAME_LENGTH && names.size() < MAX_NAMES_PER_CONNECTION;
            if (!closed && fits && names.add(name)) {
                byName.merge(
                        name,
                        List.of(callee),
                        (was, more) ->
                                Stream.concat(was.stream(), more.stream()).toList());
            }
        }

        @Override
        public void remove(String name) {
            if (names.remove(name)) {
                byName.computeIfPresent(name, (same, was) -> was.size() == 1 ? null : without(was));
            }
        }

        @Override
        public void set(Collection<String> all) {
            Set<String> kept = Set.copyOf(all);
            List.copyOf(names).stream().filter(name -> !kept.contains(name)).forEach(this::remove);
            all.forEach(this::add);
        }

        private List<T> without(List<T> callees) {
            return callees.stream().filter(other -> !other.equals(callee)).toList();
        }

        private void close() {
            set(List.of());
            closed = true;
        }
    }

    /** {@code callee} must equal no other. */
    public NameRegistration enter(CallerContext caller, T callee) {
        Entry entry = new Entry(callee);
        caller.closed().onComplete(done -> entry.close());
        return entry;
    }

    /** In the order in which they took the name. */
    public List<T> find(String name) {
        return byName.getOrDefault(name, List.of());
    }
}
