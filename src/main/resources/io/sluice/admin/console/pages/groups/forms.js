import { t } from "../../core/i18n.js";
import { go, href } from "../../core/router.js";
import { path } from "../../core/url.js";
import { change } from "../../ui/change.js";
import { groupHref } from "../../ui/links.js";
import { GROUP_SETTINGS, only, patchOf } from "../../ui/settings.js";
import { nameField } from "../topics/fields.js";

export function createGroup() {
  change({
    title: t("Create a group"),
    action: t("Create"),
    fields: [nameField, ...only(GROUP_SETTINGS, "mode", "proxyUrl", "owners", "labels")],
    request: (body) => ({ method: "POST", path: "groups", body }),
    done(group) {
      go(groupHref(group.name));
      return t("Created {name}.", group);
    },
  });
}

export function editGroup(group) {
  change({
    title: t("Edit {name}", group),
    action: t("Save"),
    values: group,
    fields: GROUP_SETTINGS,
    request: (_, changes) => ({
      method: "PATCH",
      path: path`groups/${group.name}`,
      body: patchOf(changes),
      version: group.version,
    }),
    done: () => t("Saved."),
  });
}

export function deleteGroup(group) {
  change({
    title: t("Delete {name}", group),
    note: t("Its offsets, retries and dead letters go too. Stop its consumers first, or they may create it again."),
    action: t("Delete"),
    danger: true,
    destroysTraffic: true,
    confirmation: group.name,
    request: () => ({ method: "DELETE", path: path`groups/${group.name}`, version: group.version }),
    done() {
      go(href("groups"));
      return t("Deleted {name}.", group);
    },
  });
}
