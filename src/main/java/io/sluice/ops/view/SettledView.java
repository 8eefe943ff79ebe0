package io.sluice.ops.view;

import java.util.List;

/**
 * The result of acknowledging, extending or failing some receipts.
 *
 * @param lapsed those that were settled before, or came too late, in which case the message is delivered again
 * @param unknown those whose broker is unreachable; send them again
 */
public record SettledView(int settled, List<String> lapsed, List<String> unknown, List<BrokerError> unreachable) {}
