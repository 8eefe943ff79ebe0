package io.sluice.broker.api;

import java.util.Collection;

/** The names that one client answers to. They go when it closes. */
public interface NameRegistration {
    /** A name that is too long, or one too many, is left out. */
    void add(String name);

    void remove(String name);

    void set(Collection<String> all);
}
