package io.sluice.broker.proxy;

import io.sluice.broker.delivery.CursorServices;
import io.sluice.broker.fetch.Turns;
import io.sluice.security.Guard;
import io.vertx.core.Context;

/**
 * What a broker's proxies share, on their event loop.
 *
 * @param turns for all of their requests together
 */
record Tools(
        Context context, Guard guard, CursorServices cursors, Poster poster, Turns turns, ProxyTroubles troubles) {}
