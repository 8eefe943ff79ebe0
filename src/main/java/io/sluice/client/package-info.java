/**
 * The reactive client. Start at {@link io.sluice.client.SluiceClient}. Part of the public API, without its
 * {@code internal} sub-packages.
 *
 * <p>Every type here may be used from any thread. Nothing takes or returns null unless it is marked {@code @Nullable}.
 * A bad argument throws at the call; everything else that goes wrong is a failure of the {@code Uni} or {@code Multi},
 * with a {@link io.sluice.model.SluiceException}. Those do nothing until they are subscribed to. They signal on the
 * Vert.x context that subscribed, if there was one, and otherwise on the client's event loop, which must not be
 * blocked.
 */
@NullMarked
package io.sluice.client;

import org.jspecify.annotations.NullMarked;
