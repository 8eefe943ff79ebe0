package io.sluice.cli.topic;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.admin.body.Yaml;
import io.sluice.cli.call.AdminOptions;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "export", description = "Print all topics and groups as YAML, for 'topic apply'.", footer = """

        Example:
          sluice topic export > topics.yaml\
        """)
final class TopicExport implements Runnable {
    @Mixin
    AdminOptions admin = new AdminOptions();

    @Override
    public void run() {
        admin.show(
                "/manifest",
                JsonNode.class,
                (manifest, out) -> out.raw(Yaml.write(manifest).stripTrailing().getBytes(UTF_8)));
    }
}
