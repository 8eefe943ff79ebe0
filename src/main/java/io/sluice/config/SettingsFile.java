package io.sluice.config;

import io.sluice.model.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads a {@code broker.conf} into assignments.
 *
 * <p>{@link java.util.Properties} will not do: it has no line numbers, keeps trailing spaces and inline comments in
 * the value, and turns {@code D:\new\table} into a newline and a tab.
 */
final class SettingsFile {
    static final int MAX_BYTES = 1 << 20;

    private static final String BLANK = "[\\h\\p{Cf}]";
    private static final Pattern KEY_AND_SEPARATOR =
            Pattern.compile("([^=:＝：\\h]++)(?:" + BLANK + "*+[=:＝：]|" + BLANK + "++)");
    private static final Pattern STARTS_A_SETTING = Pattern.compile("[\\w.]++\\h*+(?:[=＝：]|:(?!\\d))");
    private static final List<String> COMMENT_MARKS = List.of("#", "＃", "!", ";", "//");

    private final Path file;
    private final SettingProblems findings;
    private final List<Assignment> assignments = new ArrayList<>();

    private SettingsFile(Path file, SettingProblems findings) {
        this.file = file;
        this.findings = findings;
    }

    static List<Assignment> read(Path file, SettingProblems findings) {
        try {
            return new SettingsFile(file, findings).readLines(FileText.read(file, MAX_BYTES));
        } catch (IOException e) {
            String reason = Text.escape(String.valueOf(e.getMessage()));
            findings.problem(Source.file(file), "The settings file cannot be read. " + reason + ".");
            return List.of();
        }
    }

    private List<Assignment> readLines(String content) {
        // Editors show these two as line breaks, so a comment must end at them.
        String text = content.replace('\u2028', '\n').replace('\u2029', '\n');
        List<String> lines = text.lines().map(Typography::strip).toList();
        int next = 0;
        while (next < lines.size()) {
            StringBuilder line = new StringBuilder(lines.get(next++));
            if (isBlankOrComment(line.toString())) {
                continue;
            }
            Source source = Source.line(file, next);
            while (next < lines.size() && continues(line, lines.get(next))) {
                line.setLength(line.length() - 1);
                line.append(lines.get(next++));
            }
            readLine(line.toString(), source);
        }
        if (text.chars().allMatch(c -> Typography.isBlank((char) c))) {
            findings.warning(Source.file(file), "The settings file is empty.");
        }
        return assignments;
    }

    private void readLine(String line, Source source) {
        Matcher start = KEY_AND_SEPARATOR.matcher(line);
        if (!start.lookingAt()) {
            findings.problem(
                    source,
                    FileText.isUndecoded(line)
                            ? "The line " + FileText.UNDECODED
                            : Text.quote(line) + " is not KEY=VALUE. Begin a comment with #.");
            return;
        }
        String typed = Typography.toAscii(start.group(1));
        String key = Spelling.inAnyCase(typed).orElse(typed);
        if (!key.equals(typed) && Keys.named(key).isPresent()) {
            findings.warning(source, Text.quote(typed) + " is read as " + key + ". RocketMQ would ignore it.");
        }
        boolean isPath = Keys.named(key).filter(Setting::isPath).isPresent();
        try {
            assignments.add(new Assignment(key, FileValue.read(line.substring(start.end()), isPath), source));
        } catch (IllegalArgumentException e) {
            findings.problem(source, "The value of " + Text.quote(key) + " " + e.getMessage());
        }
    }

    /** A backslash may as well end a Windows path, so it joins lines only in a list, and never swallows a setting. */
    private static boolean continues(CharSequence line, String next) {
        int last = line.length() - 1;
        return last > 0
                && line.charAt(last) == '\\'
                && " \t,;=".indexOf(line.charAt(last - 1)) >= 0
                && !isBlankOrComment(next)
                && !STARTS_A_SETTING.matcher(next).lookingAt();
    }

    private static boolean isBlankOrComment(String line) {
        return line.isEmpty() || COMMENT_MARKS.stream().anyMatch(line::startsWith);
    }
}
