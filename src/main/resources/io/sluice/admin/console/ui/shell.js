// What is around every page: the navigation, the state of the connection, and dialogs.
import { call, lostAt } from "../core/api.js";
import { refreshAll, watch } from "../core/data.js";
import { clock, sum } from "../core/format.js";
import { language, switchLanguage, t } from "../core/i18n.js";
import { href, route } from "../core/router.js";
import { session } from "../core/session.js";
import { switchTheme, theme } from "../core/theme.js";
import { html, keep, keyed, nothing } from "../core/view.js";
import { changeDialog } from "./change.js";
import { icon } from "./icons.js";
import { userHref } from "./links.js";
import { button, notice } from "./parts.js";
import { toast, toastArea } from "./toast.js";

const MAX_COUNTED = 99;

export const openAlerts = () => watch("alerts/summary");
export const pendingRequests = () => watch("topic-requests", { status: "pending", limit: MAX_COUNTED });

/** Of a list with that limit; undefined if it is empty. */
export function countOf({ data }) {
  return data?.items.length ? `${data.items.length}${data.nextCursor ? "+" : ""}` : undefined;
}

export function shell(content) {
  keep(`visit ${route.path}`, () => ({ close: startAtTop }));
  return html`
    <button type="button" class="skip button" @click=${startAtTop}>${t("Skip to the content")}</button>
    <aside class="side">
      <a class="brand" href="#/"><img src="console/logo.svg" alt="">Sluice</a>
      ${navigation()}
      ${preferences()}
    </aside>
    <main tabindex="-1" class=${lostAt ? "stale" : ""}>${lostAt && lostConnection()}${keyed(route.path, content)}</main>
    ${changeDialog()}
    ${toastArea()}`;
}

function navigation() {
  const section = { nodes: "brokers", trace: "messages" }[route.section] ?? route.section;
  const link = (path, label, count) => html`
    <a href=${href(path)} aria-current=${path === section ? "page" : nothing}>
      ${icon(path || "overview")}${label}${count && html`<span class="count">${count}</span>`}
    </a>`;
  return html`
    <nav aria-label=${t("Sections")}>
      ${link("", t("Overview"))}
      ${link("topics", t("Topics"))}
      ${link("messages", t("Messages"))}
      ${link("groups", t("Groups"))}
      ${link("transactions", t("Transactions"))}
      ${link("brokers", t("Brokers"))}
      ${link("governance", t("Governance"), countOf(pendingRequests()))}
      ${link("access", t("Access"))}
      ${link("alerts", t("Alerts"), sum(openAlerts().data?.items ?? [], (fold) => fold.count) || undefined)}
    </nav>`;
}

function preferences() {
  const [symbol, label] = theme === "dark" ? ["light", t("Light theme")] : ["dark", t("Dark theme")];
  const [tag, name] = language === "en" ? ["zh-CN", "简体中文"] : ["en", "English"];
  return html`
    <div class="preferences">
      ${account()}
      <a href="docs" target="_blank">${icon("code")}<span>${t("HTTP API")}</span></a>
      <button type="button" lang=${tag} @click=${switchLanguage}>${icon("language")}<span>${name}</span></button>
      <button type="button" @click=${switchTheme}>${icon(symbol)}<span>${label}</span></button>
    </div>`;
}

function account() {
  const { user } = session().data;
  const logOut = () =>
    call({ method: "DELETE", path: "session" }).then(refreshAll, () =>
      toast(t("You are still logged in: the node did not confirm. Try again."), "bad"),
    );
  return user
    ? html`
      <a href=${userHref(user)}>${icon("user")}<span>${user}</span></a>
      <button type="button" @click=${logOut}>${icon("leave")}<span>${t("Log out")}</span></button>`
    : nothing;
}

function lostConnection() {
  const text = t("The connection was lost at {time}. Trying again…", { time: clock(lostAt) });
  return html`<div class="lost">${notice("bad", text, button(t("Try now"), refreshAll))}</div>`;
}

/** As after a real navigation, so that the keyboard and a screen reader begin at the new page. */
function startAtTop() {
  document.querySelector("main").focus({ preventScroll: true });
  scrollTo(0, 0);
}

addEventListener("keydown", (event) => {
  const search = document.querySelector("main input[type=search]");
  if (event.key === "/" && search && !event.target.closest("input, textarea, select, dialog")) {
    event.preventDefault();
    search.focus();
  }
});
