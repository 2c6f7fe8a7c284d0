import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.invoke.MethodHandles;

/** jsr_w, which Jasmin writes as jsr, in a class that is put together here. */
public class WideSubroutine {
    static final int[] CODE = {
        0xC9, 0, 0, 0, 12, //  0: jsr_w 12
        0xC9, 0, 0, 0, 7,  //  5: jsr_w 12
        0x1A, 0xAC,        // 10: iload_0, ireturn
        0x4C,              // 12: astore_1
        0x84, 0, 20,       // 13: iinc 0 20
        0xA9, 1,           // 16: ret 1
    };

    static byte[] classFile() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        for (int word : new int[] {0xCAFE, 0xBABE, 0, 49, 8}) out.writeShort(word);
        for (String text : new String[] {"Made", "java/lang/Object", "call", "(I)I", "Code"}) {
            out.writeByte(1);
            out.writeUTF(text);
        }
        out.write(new byte[] {7, 0, 1, 7, 0, 2});
        int[] header = {0x21, 6, 7, 0, 0, 1}, method = {9, 3, 4, 1}, code = {5, 0, 12 + CODE.length, 1, 2, 0, CODE.length};
        for (int[] words : new int[][] {header, method, code})
            for (int word : words) out.writeShort(word);
        for (int value : CODE) out.writeByte(value);
        out.write(new byte[6]);
        return bytes.toByteArray();
    }

    public static void main(String[] args) throws Exception {
        System.out.println(MethodHandles.lookup().defineClass(classFile()).getMethod("call", int.class).invoke(null, 2));
    }
}
