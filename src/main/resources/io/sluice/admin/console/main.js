import { t } from "./core/i18n.js";
import { route } from "./core/router.js";
import { session } from "./core/session.js";
import { html, mount } from "./core/view.js";
import { accessPage } from "./pages/access/access.js";
import { loginPage } from "./pages/access/login.js";
import { userPage } from "./pages/access/user.js";
import { alertsPage } from "./pages/alerts/list.js";
import { brokerPage } from "./pages/brokers/broker.js";
import { brokersPage } from "./pages/brokers/list.js";
import { nodePage } from "./pages/brokers/nodes.js";
import { governancePage } from "./pages/governance/governance.js";
import { groupPage } from "./pages/groups/group.js";
import { groupsPage } from "./pages/groups/list.js";
import { messagesPage } from "./pages/messages/messages.js";
import { tracePage } from "./pages/messages/trace.js";
import { overviewPage } from "./pages/overview/overview.js";
import { topicsPage } from "./pages/topics/list.js";
import { topicPage } from "./pages/topics/topic.js";
import { transactionsPage } from "./pages/transactions/list.js";
import { page } from "./ui/page.js";
import { empty, loaded } from "./ui/parts.js";
import { shell } from "./ui/shell.js";

/** By the first part of the path: its own page, and the page of one thing in it, which is given that thing's name. */
const SECTIONS = new Map([
  ["", { all: overviewPage }],
  ["topics", { all: topicsPage, one: topicPage }],
  ["messages", { all: messagesPage }],
  ["trace", { all: tracePage }],
  ["groups", { all: groupsPage, one: groupPage }],
  ["transactions", { all: transactionsPage }],
  ["governance", { all: governancePage }],
  ["brokers", { all: brokersPage, one: brokerPage }],
  ["nodes", { one: nodePage }],
  ["access", { all: accessPage, one: userPage }],
  ["alerts", { all: alertsPage }],
]);

function missingPage() {
  const back = html`<a href="#/">${t("Go to the overview")}</a>`;
  return page({ title: t("Not found") }, empty(t("There is no such page"), t("Check the address."), back));
}

/** Whose dialogs, secrets and answers the page may be holding. */
let owner;

mount(document.body, () => {
  const asked = session();
  if (!asked.data) {
    return html`<main class="login">${loaded(asked)}</main>`;
  }
  if (owner && asked.data.user !== owner) {
    // Only a new page is certain to keep nothing of a session for whoever logs in next.
    location.reload();
    return html`<main></main>`;
  }
  owner = asked.data.user;
  if (asked.data.enforced && !asked.data.user) {
    return loginPage();
  }
  const section = SECTIONS.get(route.section);
  const draw = (route.name ? section?.one : section?.all) ?? missingPage;
  return shell(draw(route.name));
});
