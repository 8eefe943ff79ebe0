package io.sluice.config;

import io.sluice.model.Text;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Checks every assignment, and picks for each setting the one with the highest precedence. */
final class Resolver {
    /** It matches every word, with or without an equals sign, so that no part of a long value is scanned twice. */
    private static final Pattern WORD = Pattern.compile("([A-Za-z][A-Za-z0-9.]*+)\\h*+=?");

    private final SettingProblems findings;
    private final Map<String, Assignment> winners = new HashMap<>();

    private Resolver(SettingProblems findings) {
        this.findings = findings;
    }

    /**
     * @param assignments weakest first
     * @return the last assignment of each key, by the key's present name; usable only if there is no problem
     */
    static Map<String, Assignment> resolve(List<Assignment> assignments, SettingProblems findings) {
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
            checkUnknown(assignment);
        } else if (Keys.named(key).isPresent() || UnsupportedKeys.names().contains(key)) {
            checkValue(assignment);
        } else {
            findings.warning(assignment.source(), IgnoredKeys.warning(key));
        }
        checkForLostLineBreak(assignment);
    }

    /**
     * RocketMQ ignores a key that it does not know, so files in use have many. In a file one stops the start only if
     * it was surely meant to change what this node does.
     */
    private void checkUnknown(Assignment assignment) {
        String key = assignment.key();
        String sentence = Text.quote(key) + " is not a setting";
        if (assignment.source().kind() != Source.Kind.FILE) {
            findings.problem(assignment.source(), sentence + "." + hint(key));
            return;
        }
        Optional<String> meant = Spelling.nearMiss(key);
        if (meant.isPresent() && wouldCount(new Assignment(meant.get(), assignment.value(), assignment.source()))) {
            findings.problem(assignment.source(), sentence + ". Did you mean " + meant.get() + "?");
        } else {
            findings.warning(assignment.source(), sentence + ", and is ignored." + hint(key));
        }
    }

    private static boolean wouldCount(Assignment meant) {
        return Keys.named(meant.key()).isPresent() || complaint(meant).isPresent();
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
            if (inner.group().endsWith("=")
                    && Spelling.inAnyCase(inner.group(1)).isPresent()) {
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
