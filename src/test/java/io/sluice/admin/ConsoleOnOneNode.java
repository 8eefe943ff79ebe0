package io.sluice.admin;

import io.sluice.testing.Chromium;
import io.sluice.testing.Http;
import io.sluice.testing.Seeder;
import io.sluice.testing.Tab;
import io.sluice.testing.TestNode;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** One browser and one node for all of a class's tests, and a new tab for each. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ConsoleOnOneNode {
    private final String[] settings;
    private Chromium chromium;

    TestNode node;
    Http http;
    Seeder seed;
    Tab tab;

    ConsoleOnOneNode(String... settings) {
        this.settings = settings.clone();
    }

    @BeforeAll
    void start(@TempDir Path directory) {
        chromium = Chromium.launch();
        node = TestNode.start(directory, settings);
        http = Http.to(node);
        seed = new Seeder(http);
    }

    @AfterAll
    void stop() {
        if (chromium != null) {
            chromium.close();
            node.close();
        }
    }

    @BeforeEach
    void open() {
        tab = chromium.open("http://" + http.node());
    }

    @AfterEach
    void closeWithoutErrors() {
        tab.close();
    }
}
