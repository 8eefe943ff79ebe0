package io.sluice.cli.topic;

import io.sluice.cli.terminal.TextFile;
import io.sluice.model.SluiceException;
import io.sluice.ops.manifest.TopicSpec;
import io.sluice.ops.topic.NameTable;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The topics' names in a file: a manifest, or else a {@link NameTable}. */
record NameList(TextFile file, @Nullable String column, Consumer<String> warnings) {
    List<String> read() {
        List<String> names = ManifestFile.looksLikeOne(file.text())
                ? ManifestFile.parse(file).allTopics().stream()
                        .map(TopicSpec::name)
                        .toList()
                : inTable();
        if (names.isEmpty()) {
            throw file.fault("It names no topic. To have no baseline: sluice baseline clear");
        }
        return names;
    }

    private List<String> inTable() {
        try {
            return new NameTable(file.text(), column, warnings).read();
        } catch (SluiceException e) {
            throw file.fault(String.valueOf(e.getMessage()).replace("Choose a column.", "Choose one with --column."));
        }
    }
}
