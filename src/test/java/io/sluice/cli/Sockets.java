package io.sluice.cli;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;

/** A process's sockets, as Linux shows them under {@code /proc}. */
final class Sockets {
    private static final int LOCAL_ADDRESS_FIELD = 1;
    private static final int STATE_FIELD = 3;
    private static final int INODE_FIELD = 9;
    private static final String LISTENING = "0A";

    private Sockets() {}

    /** The TCP ones that listen. */
    static List<InetSocketAddress> listening(long pid) throws IOException {
        Path process = Path.of("/proc/" + pid);
        Set<String> open = openFiles(process);
        List<InetSocketAddress> found = new ArrayList<>();
        for (String kind : List.of("tcp", "tcp6")) {
            Path table = process.resolve("net").resolve(kind);
            for (String row : Files.exists(table) ? Files.readAllLines(table) : List.<String>of()) {
                String[] fields = row.strip().split("\\s+");
                boolean listens = fields[STATE_FIELD].equals(LISTENING);
                if (listens && open.contains("socket:[" + fields[INODE_FIELD] + "]")) {
                    found.add(parse(fields[LOCAL_ADDRESS_FIELD]));
                }
            }
        }
        return found;
    }

    private static Set<String> openFiles(Path process) throws IOException {
        Set<String> targets = new HashSet<>();
        try (DirectoryStream<Path> links = Files.newDirectoryStream(process.resolve("fd"))) {
            for (Path link : links) {
                try {
                    targets.add(Files.readSymbolicLink(link).toString());
                } catch (NoSuchFileException closedMeanwhile) {
                    continue;
                }
            }
        }
        return targets;
    }

    /** The host is in hexadecimal words of the machine's own byte order. */
    private static InetSocketAddress parse(String address) throws IOException {
        String[] parts = address.split(":");
        ByteBuffer words = ByteBuffer.wrap(HexFormat.of().parseHex(parts[0]));
        ByteBuffer host = ByteBuffer.allocate(words.remaining()).order(ByteOrder.nativeOrder());
        while (words.hasRemaining()) {
            host.putInt(words.getInt());
        }
        return new InetSocketAddress(InetAddress.getByAddress(host.array()), HexFormat.fromHexDigits(parts[1]));
    }
}
