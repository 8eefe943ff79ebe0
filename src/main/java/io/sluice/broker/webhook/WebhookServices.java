package io.sluice.broker.webhook;

import io.sluice.broker.delivery.ConsumerServices;
import io.sluice.broker.fetch.Turns;
import io.sluice.security.Guard;

/**
 * What a broker's webhooks share, on their event loop.
 *
 * @param turns for all of their requests together
 */
record WebhookServices(
        Guard guard, ConsumerServices consumer, WebhookClient poster, Turns turns, WebhookFailures troubles) {}
