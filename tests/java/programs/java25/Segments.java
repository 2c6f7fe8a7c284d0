// grants: temp-folder file-mapping
import static java.lang.foreign.MemoryLayout.PathElement.groupElement;
import static java.lang.foreign.MemoryLayout.PathElement.sequenceElement;
import static java.lang.foreign.ValueLayout.*;
import static java.nio.charset.StandardCharsets.*;
import static java.nio.file.StandardOpenOption.*;

import java.lang.foreign.*;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.*;
import java.util.zip.CRC32;

/** Arenas, and all that a guest can do with segments without being trusted. */
public class Segments {
    public static void main(String[] arguments) throws Exception {
        arenas();
        singleAccesses();
        bulkOperations();
        strings();
        layouts();
        buffers();
        mappedFiles();
    }

    static int hash(MemorySegment segment) {
        return Arrays.hashCode(segment.toArray(JAVA_BYTE));
    }

    static void arenas() throws Exception {
        for (Arena arena : List.of(Arena.global(), Arena.ofAuto(), Arena.ofConfined(), Arena.ofShared())) {
            MemorySegment segment = arena.allocate(100, 4096);
            System.out.println(segment.address() % 4096 + " " + hash(segment) + " " + arena.allocate(0).byteSize());
            Probe.inParallel(1, id -> {
                Probe.show("get elsewhere", () -> segment.get(JAVA_INT, 0));
                Probe.attempt("fill elsewhere", () -> segment.fill((byte) 1));
            });
            Probe.attempt("too large", () -> arena.allocate(Long.MAX_VALUE));
            Probe.attempt("close", arena::close);
            Probe.show("get", () -> segment.get(JAVA_INT, 0));
            Probe.attempt("fill", () -> segment.fill((byte) 1));
            Probe.show("copy nothing", () -> segment.asSlice(0, 0).toArray(JAVA_INT).length);
            Probe.show("string", () -> segment.getString(99).length());
            Probe.show("mismatch", () -> segment.mismatch(MemorySegment.ofArray(new byte[100])));
            Probe.attempt("close again", arena::close);
        }
        // Memory that is used again is clear, on each side of every size at which the allocator changes its ways.
        for (int size : new int[] {1, 64, 5000, 16384, 16385, 393216, 393217, 1 << 21}) {
            for (int round = 0; round < 3; round++) {
                try (Arena arena = Arena.ofConfined()) {
                    MemorySegment segment = arena.allocate(size);
                    if (segment.mismatch(MemorySegment.ofArray(new byte[size])) >= 0) System.out.println("dirty " + size);
                    segment.fill((byte) -1);
                }
            }
        }
    }

    static Object access(MemorySegment segment, ValueLayout layout, long at, long bits, boolean byIndex) {
        switch (layout) {
            case OfByte l when byIndex -> segment.setAtIndex(l, at, (byte) (segment.getAtIndex(l, at) + bits));
            case OfChar l when byIndex -> segment.setAtIndex(l, at, (char) (segment.getAtIndex(l, at) / 2 + bits));
            case OfShort l when byIndex -> segment.setAtIndex(l, at, (short) (segment.getAtIndex(l, at) / 2 + bits));
            case OfInt l when byIndex -> segment.setAtIndex(l, at, segment.getAtIndex(l, at) + (int) bits);
            case OfLong l when byIndex -> segment.setAtIndex(l, at, segment.getAtIndex(l, at) + bits);
            case OfFloat l when byIndex -> segment.setAtIndex(l, at, bits + (long) segment.getAtIndex(l, at));
            case OfDouble l when byIndex -> segment.setAtIndex(l, at, bits + (long) segment.getAtIndex(l, at));
            case OfByte l -> segment.set(l, at, (byte) (segment.get(l, at) / 2 + bits));
            case OfChar l -> segment.set(l, at, (char) (segment.get(l, at) / 2 + bits));
            case OfShort l -> segment.set(l, at, (short) (segment.get(l, at) / 2 + bits));
            case OfInt l -> segment.set(l, at, segment.get(l, at) + (int) bits);
            case OfLong l -> segment.set(l, at, segment.get(l, at) + bits);
            case OfFloat l -> segment.set(l, at, bits + (long) segment.get(l, at));
            case OfDouble l -> segment.set(l, at, bits + (long) segment.get(l, at));
            case OfBoolean l -> segment.set(l, at, !segment.get(l, at));
            case AddressLayout l -> segment.set(l, at, MemorySegment.ofAddress(segment.get(l, at).address() + bits));
        }
        return "done";
    }

    /** Every type, order and alignment, in and out of bounds, on every kind of segment. */
    static void singleAccesses() {
        Random random = new Random(1);
        List<ValueLayout> layouts = new ArrayList<>();
        for (ValueLayout type : List.of(JAVA_BYTE, JAVA_CHAR, JAVA_SHORT, JAVA_INT, JAVA_LONG, JAVA_FLOAT, JAVA_DOUBLE,
                                        JAVA_BOOLEAN, ADDRESS)) {
            layouts.addAll(List.of(type, type.withOrder(ByteOrder.BIG_ENDIAN).withByteAlignment(1), type.withByteAlignment(16)));
        }
        long[] extremes = {Long.MIN_VALUE, Long.MAX_VALUE, 1L << 61, 1L << 32, -1};
        MemorySegment outside = Arena.ofAuto().allocate(48, 16);
        for (MemorySegment segment : List.of(outside, outside.asSlice(3), outside.asReadOnly(),
                MemorySegment.ofArray(new byte[40]), MemorySegment.ofArray(new char[20]),
                MemorySegment.ofArray(new float[10]), MemorySegment.ofArray(new long[5]).asSlice(4))) {
            Map<Object, Integer> outcomes = new TreeMap<>();
            for (int i = 0; i < 400; i++) {
                boolean byIndex = random.nextBoolean();
                long at = i % 20 == 0 ? extremes[random.nextInt(5)] : random.nextInt(byIndex ? 12 : 50);
                Object outcome;
                try {
                    outcome = access(segment, layouts.get(random.nextInt(layouts.size())), at, random.nextLong(), byIndex);
                } catch (RuntimeException refused) {
                    outcome = refused.getClass().getSimpleName();
                }
                outcomes.merge(outcome, 1, Integer::sum);
            }
            System.out.println(outcomes + " " + hash(segment));
        }
        Probe.show("no layout", () -> outside.get((OfInt) null, 0));
    }

    static void bulkOperations() {
        Random random = new Random(2);
        byte[] noise = new byte[700_000];
        random.nextBytes(noise);
        try (Arena arena = Arena.ofShared()) {
            for (MemorySegment segment : List.of(arena.allocateFrom(JAVA_BYTE, noise), MemorySegment.ofArray(noise.clone()))) {
                for (int size : new int[] {0, 8, 56, 72, 262_144, 262_152, 600_000}) {
                    MemorySegment.copy(segment, 3, segment, 50, size);
                    MemorySegment.copy(segment, 70, segment, 1, size);
                    MemorySegment.copy(segment, JAVA_INT_UNALIGNED, 0, segment, JAVA_INT_UNALIGNED.withOrder(ByteOrder.BIG_ENDIAN), 12, size / 4);
                    segment.asSlice(90_000, size / 7).fill((byte) size);
                    MemorySegment twin = arena.allocate(size + 3).copyFrom(segment.asSlice(0, size + 3));
                    long shorter = segment.mismatch(twin);
                    twin.set(JAVA_BYTE, size + 1, (byte) ~twin.get(JAVA_BYTE, size + 1));
                    System.out.println(size + ": " + hash(segment) + " " + shorter + " " + twin.mismatch(segment));
                }
                Probe.attempt("copy too much", () -> MemorySegment.copy(segment, 1, segment, 0, noise.length));
                Probe.attempt("fill read-only", () -> segment.asReadOnly().fill((byte) 0));
            }
            MemorySegment ints = arena.allocateFrom(JAVA_INT, random.ints(300).toArray());
            System.out.println(ints.elements(JAVA_INT).parallel().mapToLong(each -> each.get(JAVA_INT, 0)).sum());
            SegmentAllocator slices = SegmentAllocator.slicingAllocator(ints);
            System.out.println(slices.allocateFrom("odd").byteSize() + " " + (slices.allocate(JAVA_LONG).address() - ints.address()));
        }
    }

    static void strings() {
        Arena arena = Arena.ofAuto();
        for (Charset charset : List.of(UTF_8, ISO_8859_1, UTF_16LE, UTF_16BE, UTF_32LE)) {
            for (String text : List.of("", "a", "Grüße Ā 😀", "long".repeat(70_000))) {
                MemorySegment exact = arena.allocateFrom(text, charset);
                MemorySegment roomy = MemorySegment.ofArray(new byte[(int) exact.byteSize() + 9]).fill((byte) 7);
                roomy.setString(3, text, charset);
                System.out.println(exact.getString(0, charset).hashCode() + " " + roomy.getString(3, charset).hashCode());
                Probe.show("unterminated", () -> roomy.getString(roomy.byteSize() - 4, charset));
                Probe.show("beyond", () -> exact.getString(exact.byteSize() + 1, charset));
            }
        }
    }

    static void layouts() {
        SequenceLayout points = MemoryLayout.sequenceLayout(4, MemoryLayout.structLayout(
                JAVA_SHORT.withName("tag"), MemoryLayout.paddingLayout(6), JAVA_LONG.withName("x"), ADDRESS.withName("next")));
        MemorySegment segment = Arena.ofAuto().allocate(points);
        VarHandle x = points.varHandle(sequenceElement(), groupElement("x"));
        VarHandle next = points.varHandle(sequenceElement(), groupElement("next"));
        x.setVolatile(segment, 0L, 2L, 40L);
        System.out.println(points + " " + x.getAndAdd(segment, 0L, 2L, 2L) + " " + x.compareAndSet(segment, 0L, 2L, 42L, 7L)
                + " " + x.getAndBitwiseOr(segment, 0L, 2L, 8L) + " " + x.getAcquire(segment, 0L, 2L));
        Probe.show("past the last", () -> x.get(segment, 0L, 4L));
        next.set(segment, 0L, 1L, segment);
        MemorySegment pointer = (MemorySegment) next.get(segment, 0L, 1L);
        System.out.println(pointer.equals(segment) + " " + pointer.byteSize());
        Probe.show("follow", () -> pointer.get(JAVA_BYTE, 0));
        System.out.println(new TreeMap<>(Linker.nativeLinker().canonicalLayouts()));
    }

    static void buffers() throws Exception {
        byte[] code;
        try (var in = Segments.class.getResourceAsStream("Probe.class")) {
            code = in.readAllBytes();
        }
        Arena arena = Arena.ofShared();
        MemorySegment segment = arena.allocateFrom(JAVA_BYTE, code);
        ByteBuffer buffer = segment.asByteBuffer();
        MemorySegment part = MemorySegment.ofBuffer(buffer.duplicate().position(4).limit(28).slice().asIntBuffer().position(1));
        System.out.println(part.byteSize() + " " + (part.address() - segment.address()) + " " + part.scope().equals(arena.scope()));
        ByteBuffer direct = ByteBuffer.allocateDirect(8);
        System.out.println(MemorySegment.ofBuffer(direct).scope().equals(MemorySegment.ofBuffer(direct.slice()).scope()));
        Probe.show("no buffer", () -> MemorySegment.ofBuffer(null));
        Probe.show("of text", () -> MemorySegment.ofBuffer(java.nio.CharBuffer.wrap("text")));
        Probe.show("define", () -> new ClassLoader() {
            final Class<?> defined = defineClass("Probe", buffer.duplicate(), null);
        }.defined);
        Path path = Files.createTempFile("segments", null);
        try (FileChannel file = FileChannel.open(path, READ, WRITE, DELETE_ON_CLOSE)) {
            file.write(new ByteBuffer[] {buffer.duplicate(), ByteBuffer.wrap(code)});
            MemorySegment back = arena.allocate(code.length);
            ByteBuffer inHeap = ByteBuffer.allocate(code.length);
            file.position(0).read(new ByteBuffer[] {inHeap, back.asByteBuffer()});
            System.out.println(back.mismatch(segment) + " " + inHeap.flip().mismatch(buffer));
            arena.close();
            Probe.show("write", () -> file.write(buffer));
            Probe.show("get", buffer::getLong);
            Probe.attempt("checksum", () -> new CRC32().update(buffer));
        }
    }

    static void mappedFiles() throws Exception {
        Path path = Files.createTempFile("segments", null);
        try (FileChannel file = FileChannel.open(path, READ, WRITE, DELETE_ON_CLOSE)) {
            Arena arena = Arena.ofShared();
            MemorySegment shared = file.map(MapMode.READ_WRITE, 100, 5 << 20, arena);
            shared.setString(5000, "mapped");
            shared.force();
            MemorySegment copy = file.map(MapMode.PRIVATE, 5100, 10, arena);
            copy.set(JAVA_BYTE, 0, (byte) 'c');
            shared.load();
            System.out.println(copy.getString(0) + " " + shared.getString(5000) + " " + shared.asSlice(5000, 6).isLoaded() + " " + file.size());
            shared.unload();
            Probe.attempt("read-only", () -> file.map(MapMode.READ_ONLY, 0, 8, arena).set(JAVA_INT, 0, 1));
            file.map(MapMode.READ_ONLY, 0, 0, arena).load();
            Probe.attempt("not mapped", arena.allocate(8)::force);
            arena.close();
            for (Probe.Action action : List.<Probe.Action>of(shared::load, shared::unload, shared::force, shared::isLoaded))
                Probe.attempt("closed", action);
            System.out.println(file.truncate(0).size());
        }
    }
}
