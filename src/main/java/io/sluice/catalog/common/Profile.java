package io.sluice.catalog.common;

import java.util.List;
import java.util.Map;

/** What people have said of a topic. Nothing in it changes what a broker does. */
public record Profile(List<String> owners, String description, Map<String, String> labels) {
    public static final Profile NONE = new Profile(List.of(), "", Map.of());
}
