package io.sluice.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import io.sluice.generated.rocketmq.AckMessageEntry;
import io.sluice.generated.rocketmq.AckMessageRequest;
import io.sluice.generated.rocketmq.AckMessageResponse;
import io.sluice.generated.rocketmq.Broker;
import io.sluice.generated.rocketmq.Code;
import io.sluice.generated.rocketmq.MessageQueue;
import io.sluice.generated.rocketmq.ReceiveMessageRequest;
import io.sluice.generated.rocketmq.ReceiveMessageResponse;
import io.sluice.generated.rocketmq.Resource;
import io.sluice.generated.rocketmq.SendMessageRequest;
import io.sluice.generated.rocketmq.SendMessageResponse;
import io.sluice.generated.rocketmq.SendResultEntry;
import io.sluice.generated.rocketmq.Settings;
import io.sluice.generated.rocketmq.Status;
import io.sluice.generated.rocketmq.SystemProperties;
import io.sluice.generated.rocketmq.TelemetryCommand;
import io.sluice.model.Address;
import io.sluice.wire.crypto.Hmac;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientAgent;
import io.vertx.core.http.HttpClientConnection;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpConnectOptions;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.http.RequestOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Makes gRPC calls as no SDK would: one at a time, with any headers and bytes, over one plain connection. */
public final class RawGrpc implements AutoCloseable {
    public static final Duration LONG_LEASE = Duration.ofMinutes(5);

    /** One stream. Its responses gather as they come. */
    public static final class Stream {
        private final HttpClientRequest request;
        private final List<byte[]> responses = new CopyOnWriteArrayList<>();
        private final CompletableFuture<String> status = new CompletableFuture<>();
        private Buffer unread = Buffer.buffer();

        private Stream(HttpClientRequest request, boolean reads) {
            this.request = request;
            request.response().onFailure(status::completeExceptionally).onSuccess(response -> {
                response.exceptionHandler(status::completeExceptionally).handler(this::onBytes);
                response.endHandler(end -> status.complete(Objects.requireNonNullElse(
                        response.getTrailer("grpc-status"), "" + response.getHeader("grpc-status"))));
                if (!reads) {
                    response.pause();
                }
            });
        }

        public Stream write(Message message) {
            return write(frame(message.toByteArray()));
        }

        public Stream write(Buffer bytes) {
            request.write(bytes);
            return this;
        }

        public Stream end() {
            request.end();
            return this;
        }

        public void cancel() {
            request.reset(8);
        }

        public boolean isBeingAnswered() {
            return request.response().succeeded() && !isDone();
        }

        public boolean isDone() {
            return status.isDone();
        }

        /** gRPC's own, once the stream has ended. */
        public String grpcStatus() {
            return status.orTimeout(30, TimeUnit.SECONDS).join();
        }

        /** Those that have come so far. */
        @SuppressWarnings("unchecked")
        public <A extends Message> List<A> responses(A type) {
            List<A> parsed = new ArrayList<>();
            for (byte[] bytes : responses) {
                try {
                    parsed.add((A) type.getParserForType().parseFrom(bytes));
                } catch (InvalidProtocolBufferException e) {
                    throw new AssertionError(e);
                }
            }
            return parsed;
        }

        public <A extends Message> List<A> all(A type) {
            assertThat(grpcStatus()).isEqualTo("0");
            return responses(type);
        }

        public Received received() {
            List<ReceiveMessageResponse> all = all(ReceiveMessageResponse.getDefaultInstance());
            return new Received(
                    all.get(0).getStatus(),
                    all.stream()
                            .filter(ReceiveMessageResponse::hasMessage)
                            .map(ReceiveMessageResponse::getMessage)
                            .toList());
        }

        private void onBytes(Buffer more) {
            unread.appendBuffer(more);
            while (unread.length() >= 5 && unread.length() >= 5 + unread.getInt(1)) {
                int end = 5 + unread.getInt(1);
                responses.add(unread.getBytes(5, end));
                unread = unread.getBuffer(end, unread.length());
            }
        }
    }

    public record Received(Status status, List<io.sluice.generated.rocketmq.Message> messages) {
        public List<String> bodies() {
            return messages.stream()
                    .map(message -> message.getBody().toStringUtf8())
                    .toList();
        }

        public SystemProperties only() {
            assertThat(messages).as(status.getMessage()).hasSize(1);
            return messages.get(0).getSystemProperties();
        }
    }

    /** Vert.x closes a client that nothing refers to. */
    private record Owner(Vertx vertx, HttpClientAgent client) {}

    private final Owner owner;
    private final HttpClientConnection connection;
    private final Map<String, String> headers;
    private final boolean ownsConnection;

    private RawGrpc(Owner owner, HttpClientConnection connection, Map<String, String> headers, boolean ownsConnection) {
        this.owner = owner;
        this.connection = connection;
        this.headers = headers;
        this.ownsConnection = ownsConnection;
    }

    public static RawGrpc connect(Address address, String clientId) {
        Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
        HttpClientOptions options =
                new HttpClientOptions().setProtocolVersion(HttpVersion.HTTP_2).setHttp2ClearTextUpgrade(false);
        HttpClientAgent client = vertx.createHttpClient(options);
        HttpClientConnection connection = client.connect(
                        new HttpConnectOptions().setHost(address.host()).setPort(address.port()))
                // As the SDKs do, so that one stream cannot use up the window of all.
                .andThen(opened -> opened.result().setWindowSize(64 << 20))
                .await();
        return new RawGrpc(
                new Owner(vertx, client),
                connection,
                Map.of("x-mq-client-id", clientId, "x-mq-language", "JAVA", "x-mq-client-version", "9.9.9"),
                true);
    }

    public static RawGrpc connect(TestNode node, String clientId) {
        return connect(node.node().namesrvAddress(), clientId);
    }

    /** On the same connection. A null value removes the header. */
    public RawGrpc with(String name, String value) {
        Map<String, String> changed = new HashMap<>(headers);
        changed.compute(name, (same, was) -> value);
        return new RawGrpc(owner, connection, changed, false);
    }

    /** Another client on the same connection, which signs its calls. */
    public RawGrpc as(String user, String key) {
        String date = "20270102T120000Z";
        String signature = HexFormat.of().formatHex(Hmac.sha1(key).doFinal(date.getBytes(UTF_8)));
        return with("x-mq-client-id", headers.get("x-mq-client-id") + "-" + user)
                .with("x-mq-date-time", date)
                .with(
                        "authorization",
                        "MQv2-HMAC-SHA1 Credential=%s, SignedHeaders=x-mq-date-time, Signature=%s"
                                .formatted(user, signature));
    }

    public static Buffer frame(byte[] message) {
        return Buffer.buffer().appendByte((byte) 0).appendInt(message.length).appendBytes(message);
    }

    public static Resource named(String name) {
        return Resource.newBuilder().setName(name).build();
    }

    public static io.sluice.generated.rocketmq.Message.Builder message(
            String topic, String body, Consumer<SystemProperties.Builder> system) {
        SystemProperties.Builder properties =
                SystemProperties.newBuilder().setMessageId(UUID.randomUUID().toString());
        system.accept(properties);
        return io.sluice.generated.rocketmq.Message.newBuilder()
                .setTopic(named(topic))
                .setBody(ByteString.copyFromUtf8(body))
                .setSystemProperties(properties);
    }

    /** For a simple consumer that takes up to 32 messages, and hardly waits. */
    public static ReceiveMessageRequest.Builder receiveFrom(String group, String topic) {
        return ReceiveMessageRequest.newBuilder()
                .setGroup(named(group))
                .setMessageQueue(MessageQueue.newBuilder()
                        .setTopic(named(topic))
                        .setBroker(Broker.newBuilder().setName("broker-a")))
                .setBatchSize(32)
                .setInvisibleDuration(duration(LONG_LEASE))
                .setLongPollingTimeout(duration(Duration.ZERO));
    }

    public static com.google.protobuf.Duration duration(Duration duration) {
        return com.google.protobuf.Duration.newBuilder()
                .setSeconds(duration.toSeconds())
                .setNanos(duration.toNanosPart())
                .build();
    }

    public static Status statusOf(Message response) {
        return (Status) response.getField(response.getDescriptorForType().findFieldByName("status"));
    }

    public long maxStreams() {
        return connection.maxActiveStreams();
    }

    public Stream open(String call) {
        return open(call, true);
    }

    /** Unless it {@code reads}, the response is left where it is. */
    public Stream open(String call, boolean reads) {
        RequestOptions options = new RequestOptions()
                .setMethod(HttpMethod.POST)
                .setURI("/apache.rocketmq.v2.MessagingService/" + call)
                .putHeader("content-type", "application/grpc");
        headers.forEach(options::putHeader);
        return connection
                .request(options)
                .map(request -> new Stream(request.setChunked(true), reads))
                .await();
    }

    public Stream start(String call, Message.Builder request) {
        return open(call).write(request.build()).end();
    }

    public <A extends Message> A call(String call, Message.Builder request, A responseType) {
        return start(call, request).all(responseType).get(0);
    }

    public SendMessageResponse trySend(io.sluice.generated.rocketmq.Message.Builder message) {
        return call(
                "SendMessage",
                SendMessageRequest.newBuilder().addMessages(message),
                SendMessageResponse.getDefaultInstance());
    }

    public SendResultEntry send(io.sluice.generated.rocketmq.Message.Builder message) {
        SendMessageResponse response = trySend(message);
        assertThat(response.getStatus().getCode())
                .as(response.getStatus().getMessage())
                .isEqualTo(Code.OK);
        return response.getEntries(0);
    }

    public void send(String topic, String... bodies) {
        for (String body : bodies) {
            send(message(topic, body, system -> {}));
        }
    }

    public Received receive(ReceiveMessageRequest.Builder request) {
        return start("ReceiveMessage", request).received();
    }

    /** The first receive that has any. */
    public Received awaitMessages(ReceiveMessageRequest.Builder request) {
        Received received = receive(request.clone().setLongPollingTimeout(duration(Duration.ofSeconds(20))));
        assertThat(received.messages()).as(received.status().getMessage()).isNotEmpty();
        return received;
    }

    public Status acknowledge(String group, String topic, String handle) {
        AckMessageRequest.Builder request = AckMessageRequest.newBuilder()
                .setGroup(named(group))
                .setTopic(named(topic))
                .addEntries(AckMessageEntry.newBuilder().setReceiptHandle(handle));
        return call("AckMessage", request, AckMessageResponse.getDefaultInstance())
                .getStatus();
    }

    /** Sends the settings on a stream that stays open, and waits for the answer. */
    public Stream handshake(Settings.Builder settings) {
        Stream stream = open("Telemetry")
                .write(TelemetryCommand.newBuilder().setSettings(settings).build());
        await().until(() ->
                !stream.responses(TelemetryCommand.getDefaultInstance()).isEmpty());
        return stream;
    }

    @Override
    public void close() {
        if (ownsConnection) {
            owner.vertx().close().await();
        }
    }
}
