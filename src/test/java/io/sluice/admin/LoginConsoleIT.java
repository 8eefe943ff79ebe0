package io.sluice.admin;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import io.sluice.testing.Chromium;
import io.sluice.testing.GuardedNode;
import io.sluice.testing.Tab;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The console where access is controlled. */
class LoginConsoleIT {
    @Test
    void anAdminLogsInMakesAUserWithAGrantAndLogsOut(@TempDir Path directory) throws IOException {
        try (Chromium chromium = Chromium.launch();
                GuardedNode node = GuardedNode.start(directory);
                Tab tab = chromium.open("http://" + node.nobody().node())) {
            tab.go("access");
            tab.field("Name").fill("admin");
            tab.page().getByLabel("Password").fill("not the password");
            tab.press("Log in");
            assertThat(tab.main()).containsText("is wrong");
            tab.expectErrors("401");
            tab.page().getByLabel("Password").fill(node.first().getProperty("password"));
            tab.press("Log in");

            tab.press("Add a user");
            tab.field("Name").fill("shop");
            Tab.press(tab.dialog(), "Create");
            String key = Tab.valueOf(tab.dialog(), "Secret key").innerText();
            Tab.press(tab.dialog(), "Done");
            Tab.follow(tab.main(), "shop");
            tab.press("Add a grant");
            tab.field("Pattern").fill("orders");
            tab.field("publish").check();
            tab.submit("Add");
            assertThat(tab.row("orders")).containsText("publish");
            node.nobody()
                    .with("Authorization", GuardedNode.basic("shop", key))
                    .post("topics/orders/messages", "{'body':'x'}")
                    .expect(200);

            Tab.press(tab.page().locator("aside"), "Log out");
            assertThat(tab.main()).containsText("admin.credentials");
            tab.forgiveErrors("401");
        }
    }
}
