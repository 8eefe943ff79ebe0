import { t } from "../core/i18n.js";
import { html, update } from "../core/view.js";
import { icon } from "./icons.js";
import { iconButton } from "./parts.js";

const SHOWN_MS = 6000;

let shown;
let shownTone;
let timer;

/** Says how something went. Plain good news goes by itself, but a warning or a template, with its link, waits. */
export function toast(content, tone = "good") {
  clearTimeout(timer);
  shown = content;
  shownTone = tone;
  if (typeof content === "string" && tone === "good") {
    timer = setTimeout(dismiss, SHOWN_MS);
  }
  update();
}

export function toastArea() {
  const box = html`
    <div class="toast ${shownTone}">
      ${icon(shownTone === "good" ? "check" : "warning")}<p>${shown}</p>${iconButton("close", t("Close"), dismiss)}
    </div>`;
  return html`<div class="toast-area" role="status">${shown && box}</div>`;
}

function dismiss() {
  toast(undefined);
}

addEventListener("hashchange", dismiss);
