package io.sluice.config;

import io.sluice.model.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads a {@code broker.conf} into assignments.
 *
 * <p>{@link java.util.Properties} will not do: it has no line numbers, keeps trailing spaces and inline comments in
 * the value, and turns {@code D:\new\table} into a newline and a tab.
 */
final class SettingsFile {
    private static final String BLANK = "[\\h\\p{Cf}]";
    private static final Pattern KEY_AND_SEPARATOR =
            Pattern.compile("([^=:＝：\\h]++)(?:" + BLANK + "*+[=:＝：]|" + BLANK + "++)");
    private static final Pattern STARTS_A_SETTING = Pattern.compile("[\\w.]++\\h*+(?:[=＝：]|:(?!\\d))");
    private static final List<String> COMMENT_MARKS = List.of("#", "＃", "!", ";", "//");

    private final Path file;
    private final FileText content;
    private final Findings findings;
    private final List<Assignment> assignments = new ArrayList<>();

    private SettingsFile(Path file, FileText content, Findings findings) {
        this.file = file;
        this.content = content;
        this.findings = findings;
    }

    static List<Assignment> read(Path file, Findings findings) {
        Optional<FileText> content = FileText.read(file, findings);
        return content.isEmpty() ? List.of() : new SettingsFile(file, content.get(), findings).readLines();
    }

    private List<Assignment> readLines() {
        // Editors show these two as line breaks, so a comment must end at them.
        String text = content.text().replace('\u2028', '\n').replace('\u2029', '\n');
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
            findings.problem(source, Text.quote(line) + " is not KEY=VALUE. Begin a comment with #.");
            return;
        }
        String key = Typography.toAscii(start.group(1));
        boolean isPath = Keys.named(key).filter(Setting::isPath).isPresent();
        try {
            String value = FileValue.read(line.substring(start.end()), isPath);
            if (isPath
                    && !Typography.isAscii(value)
                    && content.guessedEncoding().isPresent()) {
                findings.warning(
                        source,
                        "The file is not UTF-8. Taken as %s, %s is %s. If that is wrong, save the file as UTF-8."
                                .formatted(content.guessedEncoding().get(), key, Text.quote(value)));
            }
            assignments.add(new Assignment(key, value, source));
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
