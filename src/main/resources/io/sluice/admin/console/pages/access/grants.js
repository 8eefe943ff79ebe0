import { t } from "../../core/i18n.js";
import { path } from "../../core/url.js";
import { change } from "../../ui/change.js";
import { choice, flag, several, text } from "../../ui/fields.js";
import { adminButton, badge, card, chips, code, empty, wordFor } from "../../ui/parts.js";
import { actionsColumn, table } from "../../ui/table.js";
import { networksField } from "./users.js";

const KINDS = { topic: t("Topic"), group: t("Group") };
const RIGHTS = ["publish", "consume", "create", "administer"];

export function grants(user) {
  const columns = [
    { title: t("Effect"), cell: ({ deny }) => (deny ? badge(t("Deny"), "bad") : badge(t("Allow"), "good")) },
    { title: t("Kind"), cell: (grant) => wordFor(KINDS, grant.on) },
    { title: t("Pattern"), cell: (grant) => code(grant.pattern) },
    { title: t("Rights"), cell: (grant) => chips(grant.rights) },
    { title: t("Allowed addresses"), kind: "wide", minor: true, cell: (grant) => chips(grant.networks ?? []) },
    actionsColumn((grant) => adminButton(t("Remove"), () => remove(user, grant), { kind: "quiet" })),
  ];
  return card(
    {
      title: t("Grants"),
      note: t("A consumer needs one for its group and one for the topic. Owners need none."),
      actions: adminButton(t("Add a grant"), () => add(user), { symbol: "plus" }),
    },
    user.grants.length > 0
      ? table(user.grants, columns)
      : empty(t("No grants"), t("Add one to let it publish or consume.")),
  );
}

function add(user) {
  change({
    title: t("Add a grant"),
    action: t("Add"),
    fields: [
      choice("on", t("Kind"), { half: true, words: KINDS }),
      text("pattern", t("Pattern"), { half: true, required: true, placeholder: "shop-*", blamedFor: ["grants"] }),
      several("rights", t("Rights"), { required: true, names: RIGHTS }),
      networksField(),
      flag("deny", t("Withhold them, whatever else gives them")),
    ],
    request: (grant) => patch(user, [...user.grants, grant]),
    done: () => t("Saved."),
  });
}

function remove(user, grant) {
  const others = user.grants.filter((each) => each !== grant);
  change({
    title: t("Remove the grant on {pattern} from {name}", { pattern: grant.pattern, name: user.name }),
    action: t("Remove"),
    request: () => patch(user, others),
    done: () => t("Saved."),
  });
}

function patch({ name, version }, all) {
  return { method: "PATCH", path: path`users/${name}`, body: { grants: all }, version };
}
