package io.sluice.cluster.share;

import com.hazelcast.core.EntryAdapter;
import com.hazelcast.core.EntryEvent;
import com.hazelcast.core.EntryEventType;
import com.hazelcast.map.IMap;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.sluice.cluster.ClusterSecret;
import io.sluice.cluster.NodeProtocol;
import io.sluice.model.Text;
import java.io.IOException;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One of Hazelcast's maps, holding records as bytes. Its calls block while any member is silent, up to the grid's
 * limit.
 */
final class SharedMap<T extends Record> {
    private static final Logger LOG = LoggerFactory.getLogger(SharedMap.class);
    private static final int SEAL_BYTES = 32;

    private final Grid grid;
    private final String name;
    private final Class<T> type;
    private final @Nullable ClusterSecret secret;

    SharedMap(Grid grid, String name, Class<T> type) {
        this.grid = grid;
        this.name = name;
        this.type = type;
        this.secret = grid.secret();
    }

    /** Both are told on Hazelcast's threads, and in order for each key. Events can be lost. */
    void listen(Consumer<T> onPut, Consumer<T> onRemove) {
        grid.onMap(
                name,
                map -> map.addEntryListener(
                        new EntryAdapter<String, byte[]>() {
                            @Override
                            public void onEntryEvent(EntryEvent<String, byte[]> event) {
                                boolean removed = event.getEventType() == EntryEventType.REMOVED;
                                read(event.getKey(), removed ? event.getOldValue() : event.getValue())
                                        .ifPresent(removed ? onRemove : onPut);
                            }
                        },
                        true));
    }

    Map<String, T> readAll() {
        Map<String, T> all = new HashMap<>();
        grid.onMap(name, IMap::entrySet)
                .forEach(entry ->
                        read(entry.getKey(), entry.getValue()).ifPresent(value -> all.put(entry.getKey(), value)));
        return all;
    }

    void putAll(Map<String, T> values) {
        Map<String, byte[]> encoded = new HashMap<>();
        values.forEach((key, value) -> encoded.put(key, encode(value)));
        grid.onMap(name, map -> {
            map.setAll(encoded);
            return true;
        });
    }

    /** Leaves an entry that has been replaced meanwhile. */
    void remove(String key, T value) {
        grid.onMap(name, map -> map.remove(key, encode(value)));
    }

    /** It needs an answer from every member. */
    void probe() {
        grid.onMap(name, IMap::size);
    }

    private Optional<T> read(String key, byte @Nullable [] bytes) {
        try {
            return bytes == null ? Optional.empty() : Optional.of(NodeProtocol.readLeniently(unseal(bytes), type));
        } catch (IOException | RuntimeException e) {
            LOG.warn("The entry {} in {} cannot be read: {}", Text.quote(key), name, Text.quote(e.toString()));
            return Optional.empty();
        }
    }

    /** Hazelcast cannot authenticate members, so each entry ends in an HMAC under the cluster's secret. */
    private byte[] encode(T value) {
        byte[] content = NodeProtocol.write(value);
        return secret == null
                ? content
                : ByteBufUtil.getBytes(Unpooled.wrappedBuffer(content, secret.derive(name, content)));
    }

    private byte[] unseal(byte[] bytes) throws IOException {
        if (secret == null) {
            return bytes;
        }
        byte[] content = Arrays.copyOf(bytes, Math.max(0, bytes.length - SEAL_BYTES));
        byte[] seal = Arrays.copyOfRange(bytes, content.length, bytes.length);
        if (!MessageDigest.isEqual(seal, secret.derive(name, content))) {
            throw new IOException("It was not written by a node that has the cluster's secret");
        }
        return content;
    }
}
