import { watch } from "./data.js";

/** Whether access is `enforced`, and who is logged in. It is polled, so a session that has ended is noticed. */
export const session = () => watch("session");

export function isAdmin() {
  const { enforced, role } = session().data;
  return !enforced || role === "admin";
}

export const isViewer = () => session().data.role === "viewer";

/** Whether the user has a right to one `{ topic }` or `{ group }`. Until the node has said, it has not. */
export function may(right, subject) {
  return isAdmin() || Boolean(watch("rights", subject).data?.rights.includes(right));
}
