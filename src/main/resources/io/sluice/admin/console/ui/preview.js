import { ACTIONS } from "../core/actions.js";
import { inOwnLanguage } from "../core/errors.js";
import { plural, t } from "../core/i18n.js";
import { html, nothing } from "../core/view.js";
import { describeEffect } from "./effects.js";
import { notice, orDash } from "./parts.js";
import { table } from "./table.js";

const MAX_UNFOLDED = 6;

/** The API's usual answer to a dry run. */
export function previewOfChange({ changes, action, summary, effects, differences }) {
  const entry = html`
    <p>
      <span class="muted">${t("The audit log would say:")}</span>
      <span class="lines">${inOwnLanguage(ACTIONS[action], summary)}</span>
    </p>`;
  const unchanged =
    effects.length > 0 ? t("Nothing would change.") : t("Nothing would change: it is like this already.");
  return html`
    ${effects.map((effect) => notice("warn", describeEffect(effect)))}
    ${changes ? entry : html`<p>${unchanged}</p>`}
    ${differencesOf(differences, differences.length <= MAX_UNFOLDED)}`;
}

export function differencesOf(differences, isUnfolded) {
  if (differences.length === 0) {
    return nothing;
  }
  return html`
    <details class="differences" ?open=${isUnfolded}>
      <summary>${plural(differences.length, "{n} difference", "{n} differences")}</summary>
      ${table(differences, [
        { title: t("Field"), cell: (row) => row.field },
        { title: t("Before"), cell: (row) => orDash(row.before && html`<del>${row.before}</del>`) },
        { title: t("After"), cell: (row) => orDash(row.after && html`<ins>${row.after}</ins>`) },
      ])}
    </details>`;
}
