package io.sluice.config;

/** A key and a value as the user gave them, before either is checked. */
record Assignment(String key, String value, Source source) {}
