// An application on RocketMQ 5's gRPC SDK. Its endpoint is the name server's address: there is no proxy.
import { Producer, SimpleConsumer } from "rocketmq-client-nodejs";

// The SDK's own logger fails at shutdown, when it is written to after it has been closed.
const logger = { info() {}, warn: console.warn, error: console.error };
const connection = { endpoints: process.argv[2] ?? "127.0.0.1:9876", namespace: "", requestTimeout: 30_000, logger };
const producer = new Producer(connection);
const consumer = new SimpleConsumer({
  ...connection,
  consumerGroup: "mailers",
  subscriptions: new Map([["signups", "*"]]),
  awaitDuration: 20_000,
});
await producer.startup();
await consumer.startup();

// The first send creates the topic.
const receipt = await producer.send({ topic: "signups", body: Buffer.from("Ada") });
console.log(`Sent: ${receipt.messageId}`);

// A message that is not acknowledged within its lease comes again.
for (const message of await consumer.receive(16, 30_000)) {
  console.log(`Received: ${message.body}`);
  await consumer.ack(message);
}

await consumer.shutdown();
await producer.shutdown();
