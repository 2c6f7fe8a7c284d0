// jars: netty-buffer netty-common jctools-core
// stress-interval: 20000
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.CompositeByteBuf;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Random;

/** Grows, joins and releases each kind of buffer. Netty uses raw addresses if its probe of Unsafe finds them. */
public class NettyBuffersWork {
    public static void main(String[] args) {
        for (ByteBufAllocator allocator : List.of(PooledByteBufAllocator.DEFAULT, UnpooledByteBufAllocator.DEFAULT)) {
            Random random = new Random(1);
            CompositeByteBuf all = allocator.compositeBuffer(64);
            for (int i = 0; i < 400; i++) {
                ByteBuf part = i % 2 == 0 ? allocator.directBuffer(8) : allocator.heapBuffer(8);
                part.writeLong(random.nextLong()).writeIntLE(i).writeMedium(i).writeZero(i % 13);
                part.writeCharSequence(Work.sentence(random, i), StandardCharsets.UTF_8);
                all.addComponent(true, part);
            }
            ByteBuf copy = allocator.directBuffer().writeBytes(all, 0, all.readableBytes());
            System.out.println(Work.checksum(ByteBufUtil.getBytes(copy)) + " " + copy.equals(all) + " " + copy.hashCode());
            System.out.println(ByteBufUtil.hexDump(copy, 3, 16) + " " + copy.getLongLE(5) + " " + copy.release() + " " + all.release());
        }
    }
}
