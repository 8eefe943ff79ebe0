package io.sluice.testing;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** A file as a process sees it, as the disk has it, and the steps by which the one has not yet become the other. */
final class SimulatedFile {
    private static final int SECTOR_BYTES = 128;

    /** Writes {@code bytes} at {@code at}; without bytes, truncates there. */
    private record Step(int at, byte[] bytes) {
        byte[] applyTo(byte[] content) {
            if (bytes == null) {
                return Arrays.copyOf(content, Math.min(at, content.length));
            }
            byte[] result = at + bytes.length > content.length ? Arrays.copyOf(content, at + bytes.length) : content;
            System.arraycopy(bytes, 0, result, at, bytes.length);
            return result;
        }
    }

    private final List<Step> unsynced = new ArrayList<>();
    private byte[] visible = {};
    private byte[] durable = {};

    int size() {
        return visible.length;
    }

    void read(ByteBuffer into, long position) {
        if (position < visible.length) {
            into.put(visible, (int) position, Math.min(into.remaining(), visible.length - (int) position));
        }
    }

    void write(ByteBuffer from, long position, int length) {
        byte[] bytes = new byte[length];
        from.get(bytes);
        if (length > 0) {
            take(new Step((int) position, bytes));
        }
    }

    void truncate(long size) {
        take(new Step((int) size, null));
    }

    void sync() {
        unsynced.forEach(step -> durable = step.applyTo(durable));
        unsynced.clear();
    }

    /** As Linux does: the pages stay readable and count as clean, but only some of them reached the disk. */
    void failSync(Random random) {
        syncSome(random);
        unsynced.add(new Step(visible.length, null));
    }

    /** Any of the unsynced sectors may have reached the disk, in any order. */
    void cutPower(Random random) {
        syncSome(random);
        visible = durable.clone();
    }

    void flipBit(long bit) {
        sync();
        visible[(int) (bit / 8)] ^= (byte) (1 << (bit % 8));
        durable = visible.clone();
    }

    private void syncSome(Random random) {
        double chance = new double[] {0, 0.5, 0.9, 1}[random.nextInt(4)];
        for (Step step : unsynced) {
            for (Step sector : sectors(step)) {
                if (random.nextDouble() < (sector.bytes() == null ? 0.5 : chance)) {
                    durable = sector.applyTo(durable);
                }
            }
        }
        unsynced.clear();
    }

    private static List<Step> sectors(Step step) {
        if (step.bytes() == null) {
            return List.of(step);
        }
        List<Step> sectors = new ArrayList<>();
        for (int from = 0, to; from < step.bytes().length; from = to) {
            to = Math.min(step.bytes().length, from + SECTOR_BYTES - (step.at() + from) % SECTOR_BYTES);
            sectors.add(new Step(step.at() + from, Arrays.copyOfRange(step.bytes(), from, to)));
        }
        return sectors;
    }

    private void take(Step step) {
        unsynced.add(step);
        visible = step.applyTo(visible);
    }
}
