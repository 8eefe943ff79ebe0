import { t } from "../../core/i18n.js";
import { go, href } from "../../core/router.js";
import { path } from "../../core/url.js";
import { change } from "../../ui/change.js";
import { choice, flag, list, number, span, spans, text } from "../../ui/fields.js";
import { groupHref } from "../../ui/links.js";
import { labelsField, nameField, ownersField } from "../topics/fields.js";

export const GROUP_MODES = {
  cluster: t("One owner a queue"),
  shared: t("Shared, by lease"),
  broadcast: t("Broadcast"),
  proxy: t("Proxy"),
};

const inMode = (mode) => (entered) => entered.mode === mode;

const ABOUT = [
  choice("mode", t("Mode"), { words: GROUP_MODES }),
  text("proxyUrl", t("URL to post to"), { required: true, when: inMode("proxy") }),
  ownersField,
  labelsField,
];

const CONTROLS = [
  number("maxMembers", t("Most members"), { half: true, hint: t("The rest stand by. 0 is any number.") }),
  number("retries", t("Retries"), { half: true, blank: -1, hint: t("Unless a subscription has its own.") }),
  list("allow", t("Allowed addresses"), { half: true, placeholder: "10.0.0.0/8" }),
  list("deny", t("Denied addresses"), { half: true }),
  span("broadcastExpiryMs", t("An absent member is remembered for"), { when: inMode("broadcast") }),
  spans("retryDelaysMs", t("Retry delays"), {
    placeholder: "1s, 5s, 10s, 30s, 1m",
    hint: t("For gRPC push consumers. The last one repeats."),
  }),
  flag("fifo", t("Keeps each message group in order")),
  flag("autoSubscribe", t("May subscribe to any topic")),
];

export function createGroup() {
  change({
    title: t("Create a group"),
    action: t("Create"),
    fields: [nameField, ...ABOUT],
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
    fields: [...ABOUT, ...CONTROLS],
    request: (_, body) => ({ method: "PATCH", path: path`groups/${group.name}`, body, version: group.version }),
    done: () => t("Saved."),
  });
}

export function deleteGroup(group) {
  change({
    title: t("Delete {name}", group),
    note: t("Its offsets, retries and dead letters go too. Stop its consumers first, or they may create it again."),
    action: t("Delete"),
    danger: true,
    confirmation: group.name,
    request: () => ({ method: "DELETE", path: path`groups/${group.name}`, version: group.version }),
    done() {
      go(href("groups"));
      return t("Deleted {name}.", group);
    },
  });
}
