import { watch } from "../../core/data.js";
import { t } from "../../core/i18n.js";
import { go, href } from "../../core/router.js";
import { isAdmin, session } from "../../core/session.js";
import { path } from "../../core/url.js";
import { html } from "../../core/view.js";
import { change } from "../../ui/change.js";
import { flag, password } from "../../ui/fields.js";
import { page } from "../../ui/page.js";
import { button, loaded } from "../../ui/parts.js";
import { grants } from "./grants.js";
import { tokens } from "./tokens.js";
import { keysOf, networksField, roleBadge, roleField } from "./users.js";

export function userPage(name) {
  const user = watch(path`users/${name}`);
  return page(
    {
      title: name,
      parent: [t("Access"), href("access")],
      badges: user.data && roleBadge(user.data),
      note: user.data?.networks.join(", "),
      actions: user.data && actions(user.data),
    },
    loaded(user, (found) => html`${grants(found)}${tokens(found)}`),
  );
}

function actions(user) {
  const denied = !isAdmin();
  const isOwn = user.name === session().data.user;
  return html`
    ${button(t("Set the password"), () => setPassword(user, denied), { denied: denied && !isOwn })}
    ${button(t("New secret key"), () => renewKey(user), { denied })}
    ${button(t("Edit"), () => edit(user), { denied })}
    ${button(t("Delete"), () => remove(user), { kind: "danger", denied })}`;
}

function edit({ name, version, role, networks, disabled }) {
  change({
    title: t("Edit {name}", { name }),
    action: t("Save"),
    values: { role, networks, disabled },
    fields: [roleField(), networksField(), flag("disabled", t("Disabled"))],
    request: (_, body) => ({ method: "PATCH", path: path`users/${name}`, body, version }),
    done: () => t("Saved."),
  });
}

function setPassword({ name }, needsCurrent) {
  change({
    title: t("Set the password"),
    note: t("Wherever the user is logged in, it is logged out."),
    action: t("Save"),
    preview: false,
    fields: [
      needsCurrent && password("current", t("Current password"), { required: true, blamedFor: ["UNAUTHENTICATED"] }),
      password("password", t("Password"), { required: true, autocomplete: "new-password" }),
    ],
    request: (body) => ({ method: "PUT", path: path`users/${name}/password`, body }),
    done: () => t("Saved."),
  });
}

function renewKey({ name, version }) {
  change({
    title: t("New secret key"),
    note: t("Clients that have the last one are cut off."),
    action: t("Create"),
    danger: true,
    request: () => ({ method: "PATCH", path: path`users/${name}`, body: { newSecretKey: true }, version }),
    secrets: keysOf,
  });
}

function remove({ name, version }) {
  change({
    title: t("Delete {name}", { name }),
    action: t("Delete"),
    danger: true,
    request: () => ({ method: "DELETE", path: path`users/${name}`, version }),
    done: () => {
      go(href("access"));
      return t("Deleted {name}.", { name });
    },
  });
}
