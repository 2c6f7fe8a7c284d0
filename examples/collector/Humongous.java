import java.util.ArrayDeque;
import java.util.Random;

/** Humongous arrays: each takes a run of whole regions, and leaves a hole when it dies. */
public class Humongous {
    public static void main(String[] args) {
        int frames = args.length > 0 ? Integer.parseInt(args[0]) : 300;
        ArrayDeque<int[]> recent = new ArrayDeque<>();
        Random random = new Random(1);
        long pixels = 0;
        for (int i = 0; i < frames; i++) {
            recent.addLast(new int[(1 << 18) + random.nextInt(1 << 19)]);
            if (recent.size() > 6) pixels += recent.removeFirst().length;
        }
        System.out.println("showed " + pixels + " pixels");
    }
}
