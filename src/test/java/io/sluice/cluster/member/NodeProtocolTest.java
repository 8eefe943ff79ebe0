package io.sluice.cluster.member;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.sluice.broker.gateway.LinkCall;
import io.sluice.broker.operate.BrokerCall;
import io.sluice.catalog.command.Command;
import io.sluice.catalog.command.CommandIds;
import io.sluice.cluster.LivenessLease;
import io.sluice.cluster.NodeProtocol;
import io.sluice.cluster.Published;
import io.sluice.cluster.QuorumStatus;
import io.sluice.cluster.ReplicaEndpoint;
import io.sluice.cluster.bus.NodeCall;
import io.sluice.cluster.peer.PeerCall;
import io.sluice.cluster.replica.CopyCalls;
import io.sluice.model.Filter;
import io.sluice.ops.local.LocalNode;
import io.sluice.protocol.Forwarding;
import java.io.IOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Pins what nodes send each other: ids, fields and enum values, but no class name. After an addition that follows the
 * rules of {@link NodeProtocol}, renew the file with {@code -Dsurface.renew=true}. Any other change needs a new
 * version.
 */
class NodeProtocolTest {
    private static final Path PINNED = Path.of("src/test/resources/node-protocol.txt");

    private static final Map<String, Class<?>> PEER_BODIES = Map.ofEntries(
            Map.entry("status", PeerBodies.Status.class),
            Map.entry("call-back", PeerBodies.CallBack.class),
            Map.entry("of-broker", PeerBodies.OfBroker.class),
            Map.entry("forward-open", Forwarding.Open.class),
            Map.entry("submit", PeerBodies.Submit.class),
            Map.entry("outcome", PeerBodies.Outcome.class),
            Map.entry("follow", PeerBodies.Follow.class),
            Map.entry("quorum", QuorumStatus.class),
            Map.entry("lease", LivenessLease.class),
            Map.entry("published", Published.class),
            Map.entry("replica-endpoint", ReplicaEndpoint.class),
            Map.entry("read-index", CopyCalls.ReadIndex.class),
            Map.entry("match", CopyCalls.Match.class),
            Map.entry("matched", CopyCalls.Matched.class),
            Map.entry("confirm", CopyCalls.Confirm.class),
            Map.entry("fetch", CopyCalls.Fetch.class),
            Map.entry("read", CopyCalls.Read.class));

    @Test
    void idsAndFieldsAreThoseOfThisVersion() throws IOException {
        List<String> lines = new ArrayList<>(List.of("version " + NodeProtocol.VERSION));
        for (PeerCall call : PeerCall.values()) {
            lines.add("peer-call " + call.id() + " " + call);
        }
        PEER_BODIES.forEach((name, type) -> lines.add("peer-body " + name + " " + shape(type)));
        for (JavaClass command : new ClassFileImporter()
                .importPackagesOf(Command.class)
                .get(Command.class)
                .getAllSubclasses()) {
            Class<?> type = command.reflect();
            lines.add("command " + CommandIds.idOf(type.asSubclass(Command.class)) + " " + shape(type));
        }
        Stream.of(BrokerCall.all(), LocalNode.CALLS, LinkCall.ALL)
                .<NodeCall<?, ?, ?>>flatMap(List::stream)
                .forEach(call -> lines.add("bus-call " + call.id() + " " + shape(call.requestType()) + " -> "
                        + shape(call.responseType())));
        Collections.sort(lines);

        if (Boolean.getBoolean("surface.renew")) {
            Files.write(PINNED, lines);
        }
        assertThat(lines).containsExactlyElementsOf(Files.readAllLines(PINNED));
    }

    @Test
    void aFilterTravelsAsItsText() throws IOException {
        Filter filter = Filter.parse("sql: amount > 100");

        assertThat(NodeProtocol.write(filter)).asString(UTF_8).isEqualTo("\"sql: amount > 100\"");
        assertThat(NodeProtocol.readStrictly(NodeProtocol.write(filter), Filter.class))
                .isEqualTo(filter);
    }

    private static String shape(Type type) {
        if (type instanceof ParameterizedType generic) {
            return Stream.of(generic.getActualTypeArguments())
                    .map(NodeProtocolTest::shape)
                    .collect(Collectors.joining(":", "[", "]"));
        }
        Class<?> plain = type == Filter.class ? String.class : (Class<?>) type; // a filter travels as its text
        if (plain.isRecord()) {
            return Stream.of(plain.getRecordComponents())
                    .map(field -> field.getName() + "=" + shape(field.getGenericType()))
                    .sorted()
                    .collect(Collectors.joining(",", "{", "}"));
        }
        return plain.isEnum()
                ? Stream.of(plain.getEnumConstants())
                        .map(constant -> ((Enum<?>) constant).name())
                        .sorted()
                        .collect(Collectors.joining("|", "(", ")"))
                : plain.getSimpleName();
    }
}
