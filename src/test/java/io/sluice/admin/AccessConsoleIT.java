package io.sluice.admin;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static io.sluice.testing.Tab.press;
import static io.sluice.testing.Tab.valueOf;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Route;
import io.sluice.testing.Chromium;
import io.sluice.testing.GuardedNode;
import io.sluice.testing.Http;
import io.sluice.testing.Tab;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The console keeps to each user's rights, and keeps nothing of a session that has ended. */
class AccessConsoleIT {
    private static final String PASSWORD = "a long enough password";

    @Test
    void anAdminKeepsItsWayInAndAViewerAfterItInheritsNothing(@TempDir Path directory) throws IOException {
        try (Chromium chromium = Chromium.launch();
                GuardedNode node = GuardedNode.start(directory);
                Tab tab = chromium.open("http://" + node.nobody().node())) {
            node.admin()
                    .call("PUT", "users/viewer/password", "{'password':'" + PASSWORD + "'}")
                    .expect(200);
            tab.forgiveErrors("401 |400 .*users/admin|net::ERR_");
            tab.go("access/admin");
            logIn(tab, "admin", node.first().getProperty("password"));

            tab.press("Edit");
            tab.field("Allowed addresses").fill("10.0.0.0/8");
            assertThat(tab.field("Allowed addresses")).hasAccessibleDescription(Pattern.compile("your own address"));
            node.admin()
                    .call("PATCH", "users/admin", "{'networks':['10.0.0.0/8']}")
                    .expect(400);

            makeAndRevokeASendToken(tab, node);

            tab.page().route("**/api/v1/session", Route::abort);
            press(tab.page().locator("aside"), "Log out");
            assertThat(tab.toast()).containsText("You are still logged in");
            tab.page().unroute("**/api/v1/session");

            tab.go("access/admin");
            tab.press("Set the password");
            tab.field("Password").fill("left behind in the form");
            tab.page().context().clearCookies();
            tab.refresh();
            logIn(tab, "viewer", PASSWORD);
            assertThat(tab.main().locator("h1")).hasText("admin");
            assertThat(tab.dialog()).hasCount(0);

            for (String page :
                    List.of("brokers/broker-a", "topics/orders", "groups/billing", "governance?tab=rules", "alerts")) {
                tab.go(page);
                assertThat(tab.main().locator(".loading")).hasCount(0);
                assertThat(tab.main().locator("button[aria-disabled=true]").first())
                        .isVisible();
                assertThat(tab.main().locator("button[aria-disabled=false]")).hasCount(0);
            }
            assertThat(node.admin().get("audit?action=deny&actor=viewer").json().get("items"))
                    .isEmpty();
            assertThat(node.as("owner")
                            .get("rights?topic=orders")
                            .json()
                            .get("rights")
                            .toString())
                    .contains("administer");
        }
    }

    private static void makeAndRevokeASendToken(Tab tab, GuardedNode node) {
        tab.go("access?tab=send-tokens");
        tab.press("New send token");
        tab.field("Topic").fill("orders");
        press(tab.dialog(), "Create");
        Http holder = node.nobody()
                .with(
                        "Authorization",
                        "Bearer " + valueOf(tab.dialog(), "Token").innerText());
        press(tab.dialog(), "Done");
        holder.post("topics/orders/messages", "{'body':'x'}").expect(200);
        assertThat(node.as("stranger").get("send-tokens").json().get("items")).isEmpty();

        press(tab.row("orders"), "Revoke");
        tab.submit("Revoke");
        assertThat(tab.main()).containsText("No send tokens");
        holder.post("topics/orders/messages", "{'body':'x'}").expect(401);
    }

    private static void logIn(Tab tab, String name, String password) {
        assertThat(tab.main()).containsText("admin.credentials");
        tab.field("Name").fill(name);
        tab.page().getByLabel("Password").fill(password);
        tab.press("Log in");
    }
}
