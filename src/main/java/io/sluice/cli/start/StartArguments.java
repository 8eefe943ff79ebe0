package io.sluice.cli.start;

import io.sluice.model.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The arguments after {@code start}. They are parsed here so that a node starts without loading picocli.
 *
 * @param flags those that are settings, still unchecked
 */
public record StartArguments(@Nullable Path file, List<String> flags) {
    public static StartArguments parse(List<String> words) {
        Path file = null;
        List<String> flags = new ArrayList<>();
        for (Iterator<String> rest = words.iterator(); rest.hasNext(); ) {
            String word = rest.next();
            String option = word.split("=", 2)[0];
            switch (option) {
                case "-c", "--config" -> {
                    if (file != null) {
                        throw new IllegalArgumentException("Give only one settings file.");
                    }
                    file = Path.of(value(word, option, rest));
                }
                case "-n" -> flags.add("namesrvAddr=" + value(word, option, rest));
                default -> flags.add(word);
            }
        }
        return new StartArguments(file, flags);
    }

    private static String value(String word, String option, Iterator<String> rest) {
        if (word.length() > option.length()) {
            return word.substring(option.length() + 1);
        }
        if (!rest.hasNext()) {
            throw new IllegalArgumentException(Text.quote(option) + " needs a value after it.");
        }
        return rest.next();
    }
}
