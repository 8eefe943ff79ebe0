// The buttons that pause and resume a group, one of its subscriptions, or one queue. Each pause holds by itself.
import { t } from "../../core/i18n.js";
import { path } from "../../core/url.js";
import { change } from "../../ui/change.js";
import { groupButton } from "../../ui/parts.js";

export function pauseGroupButton(group) {
  const { name, paused, version } = group;
  const request = { method: "PATCH", path: path`groups/${name}`, body: { paused: !paused }, version };
  const label = paused ? t("Resume the group") : t("Pause the group");
  const others = group.subscriptions.flatMap(pausesIn);
  return groupButton(group, label, () => confirm(name, paused, request, others), { symbol: paused ? "play" : "pause" });
}

export function pauseSubscriptionButton(group, subscription) {
  const { topic, version } = subscription;
  const { paused } = subscription.settings;
  const body = paused ? { clear: ["paused"] } : { paused: true };
  const request = { method: "PATCH", path: path`groups/${group.name}/subscriptions/${topic}`, body, version };
  const others = [...ownPause(group), ...queuePauses(subscription)];
  const label = paused ? t("Resume the topic") : t("Pause the topic");
  return groupButton(group, label, () => confirm(topic, paused, request, others));
}

/** The lag says that a queue is paused also when all of them are, so this goes by the subscription's own list. */
export function pauseQueueButton(group, subscription, { broker, queue }) {
  const paused = subscription.pausedQueues[broker]?.includes(queue);
  const request = {
    method: "POST",
    path: path`groups/${group.name}/subscriptions/${subscription.topic}/${paused ? "resume" : "pause"}`,
    body: { broker, queue },
  };
  const others = [...ownPause(group), ...topicPause(subscription)];
  const onClick = () => confirm(`${broker} #${queue}`, paused, request, others);
  return groupButton(group, verb(paused), onClick, { kind: "quiet" });
}

/** Everything that holds the group's messages back, in words. */
export function pausesOf(group) {
  return [...ownPause(group), ...group.subscriptions.flatMap(pausesIn)];
}

const ownPause = ({ name, paused }) => (paused ? [t("the group {name}", { name })] : []);
const topicPause = ({ topic, settings }) => (settings.paused ? [t("the topic {topic}", { topic })] : []);
const queuePauses = ({ topic, pausedQueues }) =>
  Object.keys(pausedQueues).length > 0 ? [t("some queues of {topic}", { topic })] : [];
const pausesIn = (subscription) => [...topicPause(subscription), ...queuePauses(subscription)];

function verb(isPaused) {
  return isPaused ? t("Resume") : t("Pause");
}

/** `others` are the pauses that would still hold after this one has been lifted. */
function confirm(name, isPaused, request, others) {
  const remaining = others.length > 0 ? t("Still paused: {names}.", { names: others.join(", ") }) : undefined;
  const resumed = t("Resumed {name}.", { name });
  change({
    title: isPaused ? t("Resume {name}", { name }) : t("Pause {name}", { name }),
    note: isPaused ? remaining : t("Brokers deliver nothing more. A consumer may still handle what it has fetched."),
    action: verb(isPaused),
    request: () => request,
    done() {
      if (!isPaused) {
        return t("Paused {name}.", { name });
      }
      return remaining ? { warning: `${resumed} ${remaining}` } : resumed;
    },
  });
}
