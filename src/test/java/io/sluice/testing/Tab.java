package io.sluice.testing;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.AriaRole;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.assertj.core.api.Assertions;

/** The console in a browser's tab, used by roles and labels. Closing it fails on any error that it has logged. */
public final class Tab implements AutoCloseable {
    public static final ZoneId ZONE = ZoneId.of("Asia/Shanghai");

    private static final double PATIENCE_MS = 30_000;

    private final Page page;
    private final List<String> errors = new ArrayList<>();
    private final List<Pattern> forgiven = new ArrayList<>();

    Tab(Page page) {
        this.page = page;
        page.setDefaultTimeout(PATIENCE_MS);
        PlaywrightAssertions.setDefaultAssertionTimeout(PATIENCE_MS);
        page.onPageError(errors::add);
        page.onConsoleMessage(message -> {
            if (message.type().equals("error")) {
                errors.add(message.text() + " at " + message.location());
            }
        });
    }

    public Page page() {
        return page;
    }

    /** {@code route} is what follows {@code #/}. */
    public void go(String route) {
        page.navigate("/#/" + route);
        page.evaluate("new Promise(drawn => requestAnimationFrame(drawn))");
    }

    /** Makes the page ask again now, as it does when its tab is shown, so that a test need not wait for a poll. */
    public void refresh() {
        page.evaluate("document.dispatchEvent(new Event('visibilitychange'))");
    }

    /** Chromium logs each request that fails. Those that a test brings about are forgiven, and must have happened. */
    public void expectErrors(String regex) {
        Pattern expected = Pattern.compile(regex);
        page.waitForCondition(() -> errors.stream().anyMatch(expected.asPredicate()));
        errors.removeIf(expected.asPredicate());
    }

    /** For those that a request which was in flight may bring about, at any time until the tab is closed. */
    public void forgiveErrors(String regex) {
        forgiven.add(Pattern.compile(regex));
    }

    public Locator main() {
        return page.getByRole(AriaRole.MAIN);
    }

    /** The one on top. */
    public Locator dialog() {
        return page.getByRole(AriaRole.DIALOG).last();
    }

    public Locator toast() {
        return page.locator(".toast");
    }

    public Locator preview() {
        return within(dialog(), AriaRole.REGION, "Preview");
    }

    public Locator card(String title) {
        return within(main(), AriaRole.REGION, title);
    }

    public Locator rows() {
        return main().locator("tbody > tr");
    }

    /** Waits until the page has just these rows, in this order. Each is a regular expression for a part of its text. */
    public void expectRows(String... regexes) {
        assertThat(rows()).hasText(Stream.of(regexes).map(Pattern::compile).toArray(Pattern[]::new));
    }

    public Locator row(String text) {
        return rows().filter(new Locator.FilterOptions().setHasText(text));
    }

    /** The value beside this label, among figures or facts. */
    public static Locator valueOf(Locator scope, String label) {
        return scope.locator("dt:text-is('" + label + "') + dd").first();
    }

    public void press(String button) {
        press(main(), button);
    }

    public static void press(Locator scope, String button) {
        within(scope, AriaRole.BUTTON, button).click();
    }

    public static void follow(Locator scope, String link) {
        within(scope, AriaRole.LINK, link).click();
    }

    /** In the dialog, if one is open. */
    public Locator field(String label) {
        Locator scope = page.locator("dialog, body:not(:has(dialog)) main").last();
        return within(scope, AriaRole.TEXTBOX, label)
                .or(within(scope, AriaRole.COMBOBOX, label))
                .or(within(scope, AriaRole.CHECKBOX, label))
                .or(within(scope, AriaRole.SEARCHBOX, label));
    }

    /** Waits for the dialog to have gone. */
    public void submit(String button) {
        press(page.locator("dialog form footer"), button);
        assertThat(page.locator("dialog form")).hasCount(0);
    }

    @Override
    public void close() {
        page.context().close();
        forgiven.forEach(pattern -> errors.removeIf(pattern.asPredicate()));
        Assertions.assertThat(errors).as("errors in the browser's console").isEmpty();
    }

    private static Locator within(Locator scope, AriaRole role, String name) {
        return scope.getByRole(
                role, new Locator.GetByRoleOptions().setName(name).setExact(true));
    }
}
