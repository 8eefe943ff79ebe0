import { describeError } from "./errors.js";
import { t } from "./i18n.js";
import { withQuery } from "./url.js";
import { update } from "./view.js";

const ANSWER_WITHIN_MS = 30_000;
const MAX_CALLS_FOR_PAGE = 10;
const HEAVY_PAGE_CHARS = 1 << 20;

/** The node refused, in its own words. `field` names what is to blame, if anything is. */
export class Problem extends Error {
  constructor({ detail, code, field, status }) {
    super(describeError(code, detail));
    this.code = code;
    this.field = field;
    this.status = status;
  }
}

/** The node gave no answer. */
export class Unanswered extends Error {
  constructor(isChange) {
    super(
      isChange
        ? t("The node did not answer. Check whether it took effect before you try again.")
        : t("The node did not answer."),
    );
  }
}

/** When the node stopped answering; undefined while it answers. */
export let lostAt;

export function apiUrl(path, query) {
  return withQuery(`api/v1/${path}`, query);
}

/** As a `version`: the change may only add, and is refused if the record exists. */
export const ABSENT = Symbol("absent");

/** With a `version`, a change is refused if someone else has changed the record since. */
export async function call({ method = "GET", path, query, body, version, signal }) {
  const headers = { "Content-Type": "application/json", "X-User-Agent": "sluice-console" };
  if (version === ABSENT) {
    headers["If-None-Match"] = "*";
  } else if (version !== undefined) {
    headers["If-Match"] = `"${version}"`;
  }
  const signals = [AbortSignal.timeout(ANSWER_WITHIN_MS), signal].filter(Boolean);
  let response;
  let answer;
  try {
    const request = { method, headers, body: JSON.stringify(body), signal: AbortSignal.any(signals) };
    response = await fetch(apiUrl(path, query), request);
    // Whatever is not JSON came from a proxy that could not reach the node.
    answer = response.status === 204 ? {} : await response.json();
  } catch {
    signal?.throwIfAborted();
    setLostAt(lostAt ?? new Date());
    throw new Unanswered(method !== "GET" && !query?.dryRun);
  }
  setLostAt(undefined);
  if (!response.ok) {
    throw new Problem(answer);
  }
  return answer;
}

/** The node may end a page early, say after one broker's share, so this goes on until it has `query.limit` items. */
export async function callForPage({ path, query, signal }) {
  const items = [];
  let page = { nextCursor: query.cursor };
  let calls = 0;
  do {
    const rest = { ...query, limit: query.limit - items.length, cursor: page.nextCursor };
    page = await call({ path, query: rest, signal });
    items.push(...page.items);
  } while (page.nextCursor && items.length < query.limit && ++calls < MAX_CALLS_FOR_PAGE && !isHeavy(items));
  return { ...page, items };
}

function isHeavy(items) {
  return JSON.stringify(items).length > HEAVY_PAGE_CHARS;
}

function setLostAt(time) {
  if (time !== lostAt) {
    lostAt = time;
    update();
  }
}
