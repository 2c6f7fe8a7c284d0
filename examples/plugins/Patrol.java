import java.util.Arrays;
import java.util.Comparator;
import java.util.Random;

/** The guest of game_loop.c: straight-line code that takes many frames, and never says so. */
public class Patrol {
    private record Post(int x, int y) {}

    public static int run() {
        Random random = new Random(1);
        Post[] posts = new Post[50_000];
        Arrays.setAll(posts, i -> new Post(random.nextInt(2000), random.nextInt(2000)));
        int visited = 0;
        for (Post goal : new Post[] {new Post(100, 100), new Post(1500, 300), new Post(800, 1900)}) {
            // The host takes its frames back in the middle of this sort.
            Arrays.sort(posts, Comparator.comparingDouble(p -> Math.hypot(p.x - goal.x, p.y - goal.y)));
            walkTo(posts[0].x, posts[0].y);
            visited++;
        }
        return visited;
    }

    private static native void walkTo(int x, int y);
}
