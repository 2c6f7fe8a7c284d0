import java.io.File;
import java.util.List;
import org.graalvm.visualvm.lib.jfluid.heap.GCRoot;
import org.graalvm.visualvm.lib.jfluid.heap.Heap;
import org.graalvm.visualvm.lib.jfluid.heap.HeapFactory;
import org.graalvm.visualvm.lib.jfluid.heap.Instance;
import org.graalvm.visualvm.lib.jfluid.heap.JavaClass;
import org.graalvm.visualvm.lib.jfluid.heap.PrimitiveArrayInstance;
import org.graalvm.visualvm.lib.jfluid.heap.ThreadObjectGCRoot;

/** Prints "key=value" lines about a heap dump of Subject, as VisualVM reads it. */
public class ReadDump {
    public static void main(String[] args) throws Exception {
        Heap heap = HeapFactory.createHeap(new File(args[0]));
        for (JavaClass type : heap.getAllClasses()) {
            System.out.println("count " + type.getName() + "=" + type.getInstancesCount());
        }
        System.out.println("answer=" + heap.getJavaClassByName("Subject").getValueOfStaticField("answer"));
        JavaClass items = heap.getJavaClassByName("Subject$Item");
        if (items == null) return;

        Instance item = items.getInstances().stream()
                .filter(each -> each.getValueOfField("serial").equals((1L << 40) + 7)).findAny().get();
        for (String field : List.of("flag", "small", "medium", "ratio", "weight")) {
            System.out.println(field + "=" + item.getValueOfField(field));
        }
        System.out.println("letter=" + (int) (Character) item.getValueOfField("letter"));
        System.out.println("numbers=" + ((PrimitiveArrayInstance) item.getValueOfField("numbers")).getValues());

        int unrooted = 0;
        for (JavaClass type : heap.getJavaClassesByRegExp("Subject.Item|VirtualSubject.OnlyInFrames")) {
            for (Instance each : type.getInstances()) unrooted += each.getNearestGCRootPointer() == null ? 1 : 0;
        }
        System.out.println("unrooted=" + unrooted);
        JavaClass locals = heap.getJavaClassByName("Subject$OnlyOnStack");
        if (locals != null) {
            Instance local = locals.getInstances().get(0);
            System.out.println("local=" + heap.getGCRoots(local).iterator().next().getKind());
        }
        for (GCRoot root : heap.getGCRoots()) {
            if (root instanceof ThreadObjectGCRoot thread) {
                for (StackTraceElement frame : thread.getStackTrace()) {
                    System.out.println("frame " + frame.getClassName() + "." + frame.getMethodName() + "=" + frame.getFileName());
                }
            }
        }
    }
}
