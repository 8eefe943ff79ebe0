// The node words its errors in English. In another language, a sentence for the error's code comes first.
import { language, t } from "./i18n.js";

const ERRORS = {
  INTERNAL: t("Sluice has a fault. The node's log says more."),
  UNSUPPORTED: t("This is not supported."),
  INVALID_REQUEST: t("The request or one of its values is not valid."),
  INVALID_NAME: t("The name is not valid."),
  RESERVED_NAME: t("The name is reserved for the system."),
  LIMIT_REACHED: t("A limit has been reached."),
  STALE_VERSION: t("Someone else has changed it meanwhile. Open it again."),
  NO_SUCH_RECORD: t("There is no such record."),
  UNAUTHENTICATED: t("The credentials are missing, wrong or no longer valid."),
  DENIED: t("You do not have the right to do this."),
  OVER_QUOTA: t("There have been too many requests. Try again later."),
  STALE_PREVIEW: t("Nothing was changed, because the preview is out of date. Check the new one."),
  ALREADY_EXISTS: t("It already exists. Edit it instead."),
  NO_SUCH_TOPIC: t("There is no such topic."),
  TOPIC_EXISTS: t("The topic already exists."),
  CREATION_DISABLED: t("The topic does not exist, and a send may not create it."),
  NO_SUCH_QUEUE: t("There is no such queue."),
  NOT_WRITABLE: t("The topic cannot be written to."),
  NOT_READABLE: t("The topic cannot be read."),
  NO_SUCH_BROKER: t("There is no such broker."),
  NO_SUCH_NODE: t("There is no such node."),
  NO_ELIGIBLE_BROKER: t("No broker can take these queues."),
  IN_USE: t("It is in use, or its state does not allow this."),
  INVALID_MESSAGE: t("The message is not valid."),
  MESSAGE_TOO_LARGE: t("The message is too large."),
  OUT_OF_SEQUENCE: t("The batch is out of sequence."),
  DAMAGED: t("The data is damaged."),
  TOO_LATE: t("It is too late: the outcome is already decided."),
  NO_SUCH_CLIENT: t("The client is not connected."),
  WRONG_TYPE: t("The topic does not take this type of message."),
  NOT_OWNER: t("The queue has passed to another member."),
  NO_SUCH_GROUP: t("There is no such group."),
  NO_SUCH_MESSAGE: t("The message has been dealt with, has expired, or was never there."),
  GROUP_EXISTS: t("The group already exists."),
  NO_SUCH_SUBSCRIPTION: t("The group does not subscribe to this topic."),
  DISK_FULL: t("The disk is full."),
  WRITE_FAILED: t("The write to the disk failed."),
  STORE_FAILED: t("The broker's log has stopped. Restart its node."),
  UNAVAILABLE: t("A broker or a node cannot be reached."),
  TIMED_OUT: t("There was no answer in time."),
  CLOSED: t("The connection has been closed."),
  NO_QUORUM: t("Nothing can be changed while most voters cannot be reached."),
};

/** The English stays below the translation, since only it has the names and the figures. */
export function inOwnLanguage(translated, english) {
  return language === "en" || !translated ? english : `${translated}\n${english}`;
}

export const describeError = (code, detail) => inOwnLanguage(ERRORS[code], detail);
