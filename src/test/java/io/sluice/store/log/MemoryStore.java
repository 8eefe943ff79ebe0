package io.sluice.store.log;

import io.sluice.store.archive.ObjectStore;
import io.sluice.store.format.ObjectName;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BooleanSupplier;
import java.util.zip.Deflater;
import java.util.zip.DeflaterInputStream;
import java.util.zip.InflaterInputStream;

/** A shared store in memory, which fails as its seed says. It keeps objects compressed, so that very many fit. */
final class MemoryStore implements ObjectStore {
    final Map<ObjectName, byte[]> objects = new HashMap<>();

    /** The objects that each read was of. */
    final List<ObjectName> reads = new ArrayList<>();

    double failures;
    int puts;

    private final Random random;
    private final Map<ObjectName, byte[]> stalled = new HashMap<>();
    private final BooleanSupplier isCallerDead;

    MemoryStore(long seed, BooleanSupplier isCallerDead) {
        this.random = new Random(seed);
        this.isCallerDead = isCallerDead;
    }

    /** A failed upload may have landed, may land later, or may never. */
    @Override
    public void put(ObjectName name, Content content) throws IOException {
        checkCaller();
        byte[] packed;
        try (InputStream in = content.open()) {
            packed = pack(in.readAllBytes());
        }
        if (random.nextDouble() < failures) {
            List.of(objects, stalled, new HashMap<ObjectName, byte[]>())
                    .get(random.nextInt(3))
                    .put(name, packed);
            throw new IOException("The upload timed out");
        }
        puts++;
        objects.put(name, packed);
    }

    /** Returns whether there were any. */
    boolean landStalledUploads() {
        boolean any = !stalled.isEmpty();
        objects.putAll(stalled);
        stalled.clear();
        return any;
    }

    @Override
    public byte[] get(ObjectName name, long from, int length) throws IOException {
        mayFail();
        reads.add(name);
        byte[] all = bytesOf(name);
        return Arrays.copyOfRange(all, (int) Math.min(from, all.length), (int) Math.min(from + length, all.length));
    }

    @Override
    public void delete(ObjectName name) throws IOException {
        mayFail();
        objects.remove(name);
    }

    @Override
    public void list(long lineage, Visitor visitor) throws IOException {
        mayFail();
        for (ObjectName name : names()) {
            if (name.uploader().lineage() == lineage) {
                visitor.visit(name);
            }
        }
    }

    @Override
    public String location() {
        return "memory";
    }

    List<ObjectName> names() {
        return objects.keySet().stream()
                .sorted(Comparator.comparingLong(ObjectName::number).thenComparing(ObjectName::key))
                .toList();
    }

    byte[] bytesOf(ObjectName name) throws IOException {
        if (!objects.containsKey(name)) {
            throw new NoSuchFileException(name.key());
        }
        try (InputStream in = new InflaterInputStream(new ByteArrayInputStream(objects.get(name)))) {
            return in.readAllBytes();
        }
    }

    void replace(ObjectName name, byte[] bytes) throws IOException {
        objects.put(name, pack(bytes));
    }

    private static byte[] pack(byte[] bytes) throws IOException {
        Deflater fast = new Deflater(Deflater.BEST_SPEED);
        try (InputStream in = new DeflaterInputStream(new ByteArrayInputStream(bytes), fast)) {
            return in.readAllBytes();
        } finally {
            fast.end();
        }
    }

    private void mayFail() throws IOException {
        checkCaller();
        if (random.nextDouble() < failures) {
            throw new IOException("Connection refused");
        }
    }

    private void checkCaller() throws IOException {
        if (isCallerDead.getAsBoolean()) {
            throw new IOException("The process is dead");
        }
    }
}
