package io.sluice.catalog.common;

import java.util.List;
import java.util.Map;

/** A topic's owners, description and labels. */
public record Profile(List<String> owners, String description, Map<String, String> labels) {
    public static final Profile NONE = new Profile(List.of(), "", Map.of());
}
