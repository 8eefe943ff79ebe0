import { watch } from "../../core/data.js";
import { byteRate, bytes, rate } from "../../core/format.js";
import { t } from "../../core/i18n.js";
import { meter, orDash, partial, status } from "../../ui/parts.js";

const FILLING = 0.85;

export const BROKER_MODES = { "read-write": t("Read and write"), "read-only": t("Read only"), disabled: t("Disabled") };

export const watchBrokers = () => watch("brokers", { limit: 1000 });

/** The one thing about it that matters most. */
export function brokerState(broker) {
  const { error, mode, kind, queues } = broker;
  if (error) {
    return status(t("Offline"), "bad");
  }
  if (mode !== "read-write") {
    return status(BROKER_MODES[mode], "warn");
  }
  if (kind !== "special") {
    return status(t("Online"), "good");
  }
  if (isDrained(broker)) {
    return status(t("Drained"), "info");
  }
  return queues === 0 ? status(t("Draining"), "warn") : status(t("Special"), "info");
}

/** A drain makes a broker special, so that it gets no new queues. */
export const isDrained = ({ error, kind, queues, leavingQueues }) =>
  !error && kind === "special" && queues + leavingQueues === 0;

/** The log, against the room that is open to it. */
export function diskMeter({ storage }) {
  if (!storage) {
    return orDash();
  }
  const { logBytes, freeBytes, reserveBytes } = storage;
  const room = logBytes + Math.max(0, freeBytes - reserveBytes);
  const text = t("{used} of {room}", { used: bytes(logBytes), room: bytes(room) });
  return meter(text, logBytes, room, logBytes > FILLING * room ? "bad" : "");
}

export function flowStat(label, flow, missingBrokers) {
  return [
    label,
    partial(rate, flow?.messagesPerSecond, missingBrokers),
    partial(byteRate, flow?.bytesPerSecond, missingBrokers),
  ];
}
