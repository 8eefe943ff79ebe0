package io.sluice.config;

import io.sluice.model.Text;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Checks every assignment, and picks for each setting the one that counts. */
final class Resolver {
    /** It matches every word, with or without an equals sign, so that no part of a long value is scanned twice. */
    private static final Pattern WORD = Pattern.compile("([A-Za-z][A-Za-z0-9.]*+)\\h*+=?");

    private final Findings findings;
    private final Map<String, Assignment> winners = new HashMap<>();

    private Resolver(Findings findings) {
        this.findings = findings;
    }

    /**
     * @param assignments weakest first
     * @return the last assignment of each key, by the key's present name; usable only if there is no problem
     */
    static Map<String, Assignment> resolve(List<Assignment> assignments, Findings findings) {
        Resolver resolver = new Resolver(findings);
        for (Assignment assignment : assignments) {
            resolver.winners.put(presentName(assignment), assignment);
        }
        for (Assignment assignment : assignments) {
            resolver.check(assignment);
        }
        return resolver.winners;
    }

    private void check(Assignment assignment) {
        String key = assignment.key();
        if (!isKnown(key)) {
            findings.problem(assignment.source(), Text.quote(key) + " is not a setting." + hint(key));
        } else if (Keys.named(key).isPresent() || UnsupportedKeys.names().contains(key)) {
            checkValue(assignment);
        } else {
            findings.warning(assignment.source(), IgnoredKeys.warning(key));
        }
        checkForLostLineBreak(assignment);
    }

    private void checkValue(Assignment assignment) {
        Assignment winner = winners.getOrDefault(presentName(assignment), assignment);
        Optional<String> complaint = complaint(assignment);
        Source source = assignment.source();
        if (winner.equals(assignment)) {
            complaint.ifPresent(message -> findings.problem(source, message));
        } else if (complaint.isPresent()) {
            // This lets a flag correct a file that cannot be edited.
            findings.warning(source, "Overridden by " + winner.source() + ". Otherwise: " + complaint.get());
        } else if (winner.source().kind() == source.kind() && !winner.value().equals(assignment.value())) {
            findings.warning(
                    source, assignment.key() + " is set again (" + winner.source() + "). The last one counts.");
        }
    }

    /** A value that takes any text could hide the setting after it: {@code deleteWhen=04 aclEnable=true}. */
    private void checkForLostLineBreak(Assignment assignment) {
        Matcher inner = WORD.matcher(assignment.value());
        while (inner.find()) {
            if (inner.group().endsWith("=") && isKnown(inner.group(1))) {
                findings.problem(
                        assignment.source(),
                        "The value of %s has %s in it. Give each setting by itself."
                                .formatted(Text.quote(assignment.key()), Text.quote(inner.group())));
                return;
            }
        }
    }

    private String hint(String key) {
        Optional<String> nearest = findings.isFull() ? Optional.empty() : Spelling.nearest(key);
        return nearest.map(name -> " Did you mean " + name + "?").orElse(" docs/configuration.md lists them.");
    }

    private static Optional<String> complaint(Assignment assignment) {
        try {
            Optional<Setting<?>> setting = Keys.named(assignment.key());
            if (setting.isEmpty()) {
                return UnsupportedKeys.refusal(assignment.key(), assignment.value());
            }
            setting.get().parse(assignment.value());
            return Optional.empty();
        } catch (IllegalArgumentException e) {
            return Optional.of(assignment.key() + ": " + e.getMessage());
        }
    }

    private static boolean isKnown(String key) {
        return Keys.named(key).isPresent()
                || UnsupportedKeys.names().contains(key)
                || IgnoredKeys.names().contains(key);
    }

    private static String presentName(Assignment assignment) {
        return Keys.named(assignment.key()).map(Setting::name).orElse(assignment.key());
    }
}
