package io.sluice.client;

import io.sluice.model.Message;

/**
 * A broker's question about a transaction that was not committed or rolled back in time.
 *
 * @param messageId as in {@link Transaction#messageId}
 * @param number of this check, from 1
 */
public record TransactionCheck(String messageId, Message message, int number) {}
