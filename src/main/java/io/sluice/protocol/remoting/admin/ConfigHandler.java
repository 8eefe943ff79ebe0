package io.sluice.protocol.remoting.admin;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.sluice.catalog.Broker;
import io.sluice.catalog.Catalog;
import io.sluice.config.Keys;
import io.sluice.config.LiveEdit;
import io.sluice.config.Setting;
import io.sluice.config.Units;
import io.sluice.model.Text;
import io.sluice.ops.settings.ConfigOps;
import io.sluice.ops.view.SettingView;
import io.sluice.protocol.remoting.codec.Responses;
import io.sluice.wire.Bytes;
import io.sluice.wire.frame.Connection;
import io.sluice.wire.frame.Fields;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Shows and changes this node's settings, which travel as the text of Java properties. */
record ConfigHandler(Connection connection, ConfigOps config) {
    private static final int MAX_BODY_BYTES = 64 << 10;

    /** {@code broker} is the one whose port was asked, which need not be the node's own; null for a name server's. */
    Future<Frame> get(Frame request, @Nullable String broker) {
        Frame head = request.head();
        return config.show(null)
                .map(view -> head.response(Responses.SUCCESS, null, new Fields(), write(view.settings(), broker)));
    }

    /** A broker's retention is a setting of its own node, whichever node has its port now. */
    Future<Frame> set(Frame request, @Nullable String broker) {
        LiveEdit edit = new LiveEdit(read(request.body()), List.of());
        boolean isForOther = broker != null
                && !broker.equals(config.nodes().node().broker())
                && edit.find(Keys.FILE_RESERVED_TIME).isPresent();
        return config.change(isForOther ? broker : config.ownNode(), edit, null, Tool.causedBy(connection))
                .run()
                .map(Responses.success(request));
    }

    private static Map<String, String> read(ByteBuf body) {
        if (body.readableBytes() > MAX_BODY_BYTES) {
            throw Bytes.malformed("the settings are over the limit of " + Text.bytes(MAX_BODY_BYTES));
        }
        Properties properties = new Properties();
        try {
            properties.load(new StringReader(body.toString(StandardCharsets.UTF_8)));
        } catch (IOException | IllegalArgumentException e) {
            throw Bytes.malformed("the settings are not Java properties");
        }
        return properties.stringPropertyNames().stream()
                .collect(Collectors.toMap(
                        key -> key, key -> properties.getProperty(key).strip()));
    }

    private ByteBuf write(List<SettingView> settings, @Nullable String broker) {
        Properties properties = new Properties();
        for (SettingView setting : settings) {
            if (setting.value() != null) {
                properties.setProperty(setting.name(), plain(LiveEdit.known(setting.name()), setting.value()));
            }
        }
        Catalog now = config.catalog().current();
        Broker asked = broker == null ? null : now.findBroker(broker);
        if (asked != null) {
            properties.setProperty(Keys.BROKER_NAME.name(), asked.name());
            String retention = Units.formatDuration(Duration.ofMillis(now.retentionMsOf(asked)));
            properties.setProperty(Keys.FILE_RESERVED_TIME.name(), plain(Keys.FILE_RESERVED_TIME, retention));
        }

        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try {
            properties.store(out, null);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Unpooled.wrappedBuffer(out.toByteArray());
    }

    /** RocketMQ's settings have no units, and its tools read them as numbers. */
    private static String plain(Setting<?> setting, String text) {
        if (setting.equals(Keys.FILE_RESERVED_TIME)) {
            Duration time = Keys.FILE_RESERVED_TIME.parse(text);
            return time.equals(Duration.ofHours(time.toHours())) ? Long.toString(time.toHours()) : text;
        }
        if (setting.equals(Keys.BROKER_HEARTBEAT_INTERVAL) || setting.equals(Keys.BROKER_NOT_ACTIVE_TIMEOUT)) {
            return setting.parse(text) instanceof Duration time ? Long.toString(time.toMillis()) : text;
        }
        // Reading a path may touch the disk.
        return !setting.equals(Keys.STORE_PATH_ROOT_DIR) && setting.parse(text) instanceof Number number
                ? number.toString()
                : text;
    }
}
