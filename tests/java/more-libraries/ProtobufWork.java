// jars: protobuf
// stress-interval: 20000
import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.DescriptorProtos;
import com.google.protobuf.ListValue;
import com.google.protobuf.Struct;
import com.google.protobuf.TextFormat;
import com.google.protobuf.Value;
import java.nio.ByteBuffer;
import java.util.Random;

/** Writes and parses messages, in arrays and in direct buffers, for which protobuf turns to Unsafe. */
public class ProtobufWork {
    public static void main(String[] args) throws Exception {
        Random random = new Random(1);
        ListValue.Builder rows = ListValue.newBuilder();
        for (int i = 0; i < 2000; i++) {
            Value text = Value.newBuilder().setStringValue(Work.sentence(random, 6)).build();
            rows.addValuesBuilder().setStructValue(Struct.newBuilder().putFields(Work.word(random), text));
            rows.addValuesBuilder().setNumberValue(random.nextDouble());
        }
        ListValue message = rows.build();
        byte[] bytes = message.toByteArray();
        System.out.println(Work.checksum(bytes) + " " + ListValue.parseFrom(bytes).equals(message));

        ByteBuffer direct = ByteBuffer.allocateDirect(bytes.length);
        CodedOutputStream output = CodedOutputStream.newInstance(direct);
        message.writeTo(output);
        output.flush();
        System.out.println(direct.flip().equals(ByteBuffer.wrap(bytes)) + " " + ListValue.parseFrom(CodedInputStream.newInstance(direct)).equals(message));
        System.out.println(ByteString.copyFromUtf8("pü€").isValidUtf8() + " " + ByteString.copyFrom(new byte[] {-61, 40}).isValidUtf8());
        System.out.println(Work.checksum(TextFormat.printer().printToString(DescriptorProtos.getDescriptor().toProto())));
    }
}
