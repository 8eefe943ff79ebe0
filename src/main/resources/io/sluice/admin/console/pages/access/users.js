import { t } from "../../core/i18n.js";
import { change } from "../../ui/change.js";
import { choice, list, text } from "../../ui/fields.js";
import { userLink } from "../../ui/links.js";
import { listing } from "../../ui/listing.js";
import { adminButton, badge, card, chips, empty, wordFor } from "../../ui/parts.js";
import { table } from "../../ui/table.js";

const ROLES = { member: t("Member"), viewer: t("Viewer"), admin: t("Admin") };

export const roleBadge = ({ role, disabled }) =>
  disabled ? badge(t("Disabled"), "bad") : badge(wordFor(ROLES, role), role === "admin" ? "warn" : "");
export const keysOf = ({ name, secretKey }) => [
  [t("Access key"), name],
  [t("Secret key"), secretKey],
];
export const networksField = () => list("networks", t("Allowed addresses"), { placeholder: "10.0.0.0/8" });
export const roleField = () => choice("role", t("Role"), { words: ROLES });

export function usersTab() {
  const draw = (items) =>
    table(items, [
      { title: t("Name"), cell: (user) => userLink(user.name) },
      { title: t("Role"), cell: (user) => roleBadge(user) },
      { title: t("Allowed addresses"), kind: "wide", minor: true, cell: (user) => chips(user.networks) },
      { title: t("Grants"), kind: "number", cell: (user) => user.grants.length },
      { title: t("API tokens"), kind: "number", minor: true, cell: (user) => user.tokens.length },
    ]);
  return card(
    { title: t("Users"), actions: adminButton(t("Add a user"), createUser, { symbol: "plus" }) },
    listing({ path: "users", draw, none: empty(t("No users"), t("Add one for each application and each person.")) }),
  );
}

function createUser() {
  change({
    title: t("Add a user"),
    action: t("Create"),
    fields: [text("name", t("Name"), { required: true, blamedFor: ["IN_USE"] }), roleField(), networksField()],
    request: (body) => ({ method: "POST", path: "users", body }),
    secrets: keysOf,
  });
}
