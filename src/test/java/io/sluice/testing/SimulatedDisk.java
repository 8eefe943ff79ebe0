package io.sluice.testing;

import io.sluice.store.disk.Disk;
import io.sluice.store.disk.DiskFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;

/** A disk in memory that promises no more than {@link Disk} does, and fails as its seed says. For one thread. */
public final class SimulatedDisk implements Disk {
    private record Naming(Path directory, Consumer<Map<Path, SimulatedFile>> change) {}

    private final Random random;
    private final Map<Path, SimulatedFile> visible = new TreeMap<>();
    private final Map<Path, SimulatedFile> durable = new TreeMap<>();
    private final List<Naming> unsynced = new ArrayList<>();

    private long stepsUntilCrash = Long.MAX_VALUE;
    private long capacityBytes = Long.MAX_VALUE;
    private double writeFailures;
    private double syncFailures;

    public SimulatedDisk(long seed) {
        random = new Random(seed);
    }

    /** After this many more changes to the disk, the process is dead: nothing that it does has any effect. */
    public void crashAfter(long steps) {
        stepsUntilCrash = steps;
    }

    public boolean hasCrashed() {
        return stepsUntilCrash <= 0;
    }

    public void failSometimes(double writes, double syncs) {
        writeFailures = writes;
        syncFailures = syncs;
    }

    public void leaveFree(long bytes) {
        capacityBytes = usedBytes() + bytes;
    }

    /** A new process starts, on a healthy disk. The operating system still has what was not synced. */
    public void restartProcess() {
        crashAfter(Long.MAX_VALUE);
        failSometimes(0, 0);
        capacityBytes = Long.MAX_VALUE;
    }

    /** The machine starts again, with some of what was not synced. */
    public void cutPower() {
        unsynced.stream()
                .filter(naming -> random.nextBoolean())
                .forEach(naming -> naming.change().accept(durable));
        unsynced.clear();
        durable.values().stream().distinct().forEach(file -> file.cutPower(random));
        visible.clear();
        visible.putAll(durable);
        restartProcess();
    }

    public List<Path> files() {
        return List.copyOf(visible.keySet());
    }

    public int sizeOf(Path file) {
        return visible.get(file).size();
    }

    public void flipBit(Path file, long bit) {
        visible.get(file).flipBit(bit);
    }

    @Override
    public DiskFile openToRead(Path file) throws IOException {
        checkAlive();
        if (!visible.containsKey(file)) {
            throw new NoSuchFileException(file.toString());
        }
        return new Handle(visible.get(file));
    }

    @Override
    public DiskFile openToRepair(Path file) throws IOException {
        return openToRead(file);
    }

    @Override
    public DiskFile openToWrite(Path path) throws IOException {
        if (!visible.containsKey(path)) {
            stepOrFail(writeFailures);
            SimulatedFile file = new SimulatedFile();
            name(path, names -> names.put(path, file));
        }
        return openToRead(path);
    }

    @Override
    public List<String> list(Path directory) throws IOException {
        checkAlive();
        return visible.keySet().stream()
                .filter(file -> file.getParent().equals(directory))
                .map(file -> file.getFileName().toString())
                .toList();
    }

    @Override
    public void createDirectory(Path directory) throws IOException {
        checkAlive();
    }

    @Override
    public void rename(Path from, Path to) throws IOException {
        stepOrFail(writeFailures);
        SimulatedFile file = visible.get(from);
        name(to, names -> {
            names.remove(from);
            names.put(to, file);
        });
    }

    @Override
    public void delete(Path file) throws IOException {
        stepOrFail(0);
        name(file, names -> names.remove(file));
    }

    @Override
    public void syncDirectory(Path directory) throws IOException {
        stepOrFail(syncFailures);
        unsynced.stream()
                .filter(naming -> naming.directory().equals(directory))
                .forEach(naming -> naming.change().accept(durable));
        unsynced.removeIf(naming -> naming.directory().equals(directory));
    }

    @Override
    public long freeBytes(Path directory) {
        return capacityBytes - usedBytes();
    }

    @Override
    public long totalBytes(Path directory) {
        return capacityBytes;
    }

    private long usedBytes() {
        return visible.values().stream().mapToLong(SimulatedFile::size).sum();
    }

    private void name(Path file, Consumer<Map<Path, SimulatedFile>> change) {
        change.accept(visible);
        unsynced.add(new Naming(file.getParent(), change));
    }

    private void checkAlive() throws IOException {
        if (hasCrashed()) {
            throw new IOException("crashed");
        }
    }

    private void stepOrFail(double chance) throws IOException {
        stepsUntilCrash--;
        checkAlive();
        if (random.nextDouble() < chance) {
            throw new IOException("Input/output error");
        }
    }

    private final class Handle implements DiskFile {
        private final SimulatedFile file;

        Handle(SimulatedFile file) {
            this.file = file;
        }

        @Override
        public long size() throws IOException {
            checkAlive();
            return file.size();
        }

        @Override
        public void read(ByteBuffer into, long position) throws IOException {
            checkAlive();
            file.read(into, position);
        }

        @Override
        public void write(ByteBuffer from, long position) throws IOException {
            checkAlive();
            try {
                stepOrFail(writeFailures);
            } catch (IOException e) {
                writeWhatFits(from, position, random.nextInt(from.remaining() + 1));
                throw e;
            }
            writeWhatFits(from, position, from.remaining());
            if (from.hasRemaining()) {
                throw new IOException("No space left on device");
            }
        }

        @Override
        public void truncate(long size) throws IOException {
            stepOrFail(writeFailures);
            file.truncate(size);
        }

        @Override
        public void sync() throws IOException {
            stepOrFail(0);
            if (random.nextDouble() < syncFailures) {
                file.failSync(random);
                throw new IOException("Input/output error");
            }
            file.sync();
        }

        @Override
        public void close() {}

        private void writeWhatFits(ByteBuffer from, long position, int length) {
            long room = Math.min(capacityBytes - usedBytes(), Integer.MAX_VALUE) + file.size() - position;
            file.write(from, position, (int) Math.max(0, Math.min(length, room)));
        }
    }
}
