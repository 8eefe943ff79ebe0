package io.sluice.cli.topic;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.admin.body.StrictJson;
import io.sluice.admin.body.Yaml;
import io.sluice.cli.terminal.TextFile;
import io.sluice.model.SluiceException;
import io.sluice.ops.manifest.Manifest;
import java.util.regex.Pattern;

/** Reads a manifest in YAML or JSON, and holds it to the same schema as the API does. */
final class ManifestFile {
    private static final Pattern BEGINNING =
            Pattern.compile("(?m)\\A(?:\\s|#.*+)*+(?:\\{|---|%YAML|[\"']?(?:format|topics|groups)[\"']? *:)");

    private ManifestFile() {}

    static boolean looksLikeOne(String text) {
        return BEGINNING.matcher(text).find();
    }

    static Manifest parse(TextFile file) {
        try {
            JsonNode tree = Yaml.read(file.text());
            if (!tree.isObject()) {
                throw file.fault("It has neither 'topics:' nor 'groups:'. See what 'sluice topic export' prints.");
            }
            return StrictJson.read(tree, Manifest.class);
        } catch (SluiceException e) {
            throw file.fault(String.valueOf(e.getMessage()));
        }
    }
}
