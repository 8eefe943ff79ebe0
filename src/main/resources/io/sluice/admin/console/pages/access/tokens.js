import { dateTime } from "../../core/format.js";
import { t } from "../../core/i18n.js";
import { path } from "../../core/url.js";
import { change } from "../../ui/change.js";
import { span, text } from "../../ui/fields.js";
import { adminButton, card, empty, orDash } from "../../ui/parts.js";
import { actionsColumn, table } from "../../ui/table.js";

export function tokens(user) {
  const columns = [
    { title: t("Token"), cell: (token) => token.id },
    { title: t("Label"), kind: "wide", cell: (token) => orDash(token.label) },
    { title: t("Valid until"), cell: (token) => dateTime(token.expiresAt) },
    actionsColumn((token) => adminButton(t("Revoke"), () => revoke(user, token), { kind: "quiet" })),
  ];
  return card(
    { title: t("API tokens"), actions: adminButton(t("New token"), () => issue(user), { symbol: "plus" }) },
    user.tokens.length > 0
      ? table(user.tokens, columns)
      : empty(t("No tokens"), t("Scripts use one for the HTTP API and the command line.")),
  );
}

function issue({ name }) {
  change({
    title: t("New token"),
    action: t("Create"),
    fields: [
      text("label", t("Label"), { half: true }),
      span("validForMs", t("Valid for"), { half: true, placeholder: "90d" }),
    ],
    request: (body) => ({ method: "POST", path: path`users/${name}/tokens`, body }),
    secrets: ({ token }) => [[t("Token"), token]],
  });
}

function revoke({ name }, { id, label }) {
  change({
    title: t("Revoke the token {name}", { name: label || String(id) }),
    action: t("Revoke"),
    danger: true,
    request: () => ({ method: "DELETE", path: path`users/${name}/tokens/${id}` }),
    done: () => t("Revoked."),
  });
}
