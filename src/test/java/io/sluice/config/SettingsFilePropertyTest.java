package io.sluice.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class SettingsFilePropertyTest {
    private static final List<Map.Entry<Setting<?>, String>> VALUES = List.of(
            Map.entry(Keys.LISTEN_PORT, "20911"),
            Map.entry(Keys.BROKER_NAME, "eu.broker-1"),
            Map.entry(Keys.BIND_ADDRESS, "::1"),
            Map.entry(Keys.ROLES, "broker, admin"),
            Map.entry(Keys.AUTO_CREATE_TOPIC_ENABLE, "False"),
            Map.entry(Keys.MAX_MESSAGE_SIZE, "1.5 MiB"),
            Map.entry(Keys.STORE_PATH_ROOT_DIR, "my store\\new\\table"));

    @Property(seed = "1", tries = 500)
    void howAFileIsTypedAndSavedChangesNoValueAndNoLineNumber(@ForAll Random random) throws IOException {
        String encoding = pick(random, "UTF-8", "GBK", "UTF-16", "x-UTF-16LE-BOM");
        String newline = pick(random, "\n", "\r\n", "\r");
        StringBuilder text = new StringBuilder(encoding.equals("UTF-8") ? pick(random, "", "\ufeff") : "");
        Map<Setting<?>, Integer> lineOf = new HashMap<>();
        int line = 0;
        for (Map.Entry<Setting<?>, String> entry : VALUES) {
            for (; random.nextBoolean(); line++) {
                text.append(pick(random, "", " \t", "# 注释 aclEnable=true", "! C:\\", "; \""))
                        .append(newline);
            }
            String setting = typed(entry.getKey().name(), entry.getValue(), random);
            // In GBK only comments may have more than ASCII.
            text.append(encoding.equals("GBK") ? Normalizer.normalize(setting, Normalizer.Form.NFKC) : setting)
                    .append(newline);
            lineOf.put(entry.getKey(), ++line);
        }

        Settings settings = load(text.toString().getBytes(encoding));

        assertThat(settings.warnings()).isEmpty();
        assertThat(VALUES).allSatisfy(entry -> {
            assertThat(settings.text(entry.getKey())).contains(entry.getValue());
            assertThat(settings.source(entry.getKey()).place()).endsWith(":" + lineOf.get(entry.getKey()));
        });
    }

    @Property(seed = "2", tries = 1000)
    void noLinesBeforeItCanHideAWishForSafety(@ForAll("debris") String debris) throws IOException {
        assertThat(problems((debris + "\nuseTLS=true\n").getBytes(UTF_8)))
                .anyMatch(problem -> problem.contains("useTLS asks for TLS"))
                .allMatch(problem -> problem.lines().count() == 1);
    }

    @Property(seed = "3", tries = 500)
    void anyBytesLoadOrAreRefusedWithAPlace(@ForAll byte[] bytes) throws IOException {
        assertThat(problems(bytes))
                .allMatch(problem -> problem.matches("[^\\p{Cntrl}]*\\.conf(:\\d+)?: [^\\p{Cntrl}]+"));
    }

    @Provide
    Arbitrary<String> debris() {
        Arbitrary<String> keys = Arbitraries.of(Keys.all()).map(setting -> "\n" + setting.name() + "=");
        Arbitrary<String> pieces = Arbitraries.of(
                "\ndeleteWhen=",
                "\\",
                "\\u00",
                "\n",
                "\r",
                " ",
                "=",
                ":",
                "#",
                ";",
                "\"",
                "“",
                "\u00a0",
                "数",
                "1",
                "a",
                "~",
                "[",
                "]",
                ".",
                "$");
        return Arbitraries.oneOf(keys, pieces, pieces, pieces)
                .list()
                .ofMaxSize(20)
                .map(list -> String.join("", list));
    }

    private static String typed(String key, String value, Random random) {
        String quote = pick(random, "", "", "\"", "'");
        String written =
                random.nextBoolean() ? value : value.replace("\\", "\\\\").replace(":", "\\:");
        return blank(random)
                + key
                + blank(random)
                + pick(random, "=", ":", "＝", "：")
                + blank(random)
                + quote
                + written
                + quote
                + blank(random)
                + pick(random, "", "", " # 端口 = \"1\"", "\t// it's D:\\", " ; note");
    }

    private static String blank(Random random) {
        return pick(random, "", "", " ", "  \t", "\u3000");
    }

    private static String pick(Random random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private static List<String> problems(byte[] bytes) throws IOException {
        try {
            load(bytes);
            return List.of();
        } catch (SettingsException refused) {
            return refused.problems();
        }
    }

    private static Settings load(byte[] bytes) throws IOException {
        Path file = Files.createTempFile("sluice", ".conf");
        try {
            return Settings.load(Files.write(file, bytes), Map.of(), List.of());
        } finally {
            Files.delete(file);
        }
    }
}
