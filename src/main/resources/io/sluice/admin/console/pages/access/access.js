import { t } from "../../core/i18n.js";
import { session } from "../../core/session.js";
import { html, nothing } from "../../core/view.js";
import { page, tabs } from "../../ui/page.js";
import { notice } from "../../ui/parts.js";
import { quotasTab } from "./quotas.js";
import { sendTokensTab } from "./send-tokens.js";
import { usersTab } from "./users.js";

export function accessPage() {
  const { enforced, role } = session().data;
  const users = role === "member" ? [] : [{ id: "users", label: t("Users"), draw: usersTab }];
  const open = t("Access is not controlled: everyone may do everything. Set aclEnable=true on every node.");
  return page(
    {
      title: t("Access"),
      note: t("Who may do what, and how fast."),
    },
    html`
      ${enforced ? nothing : notice("warn", open)}
      ${tabs([
        ...users,
        { id: "send-tokens", label: t("Send tokens"), draw: sendTokensTab },
        { id: "quotas", label: t("Quotas"), draw: quotasTab },
      ])}`,
  );
}
