import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.TreeMap;

/**
 * Pauses: a sliding window of orders, indexed by JDK collections. Nearly all that is allocated outlives the young
 * generation, and dies in the order that it came in.
 * Arguments: thousands of orders in the window, thousands of orders in all.
 */
public class Window {
    record Order(long id, String customer, long price, List<Integer> items) {}

    public static void main(String[] args) {
        int window = 1000 * (args.length > 0 ? Integer.parseInt(args[0]) : 300);
        int orders = 1000 * (args.length > 1 ? Integer.parseInt(args[1]) : 1500);
        ArrayDeque<Order> byAge = new ArrayDeque<>();
        HashMap<Long, Order> byId = new HashMap<>();
        TreeMap<Long, Order> byPrice = new TreeMap<>();
        long seed = 1, checksum = 0, longestGap = 0, before = System.nanoTime();
        for (long id = 0; id < orders; id++) {
            seed = seed * 6364136223846793005L + 1442695040888963407L;
            List<Integer> items = new ArrayList<>();
            for (int i = 0; i <= (seed >>> 62); i++) items.add((int) (seed >>> 20 + i) & 0xffff);
            Order order = new Order(id, "customer-" + (seed >>> 44), (seed >>> 40 << 32) + id, items);
            byAge.addLast(order);
            byId.put(id * 7919, order);
            if (id % 4 == 0) byPrice.put(order.price, order);
            if (byAge.size() > window) {
                Order oldest = byAge.removeFirst();
                if (byId.remove(oldest.id * 7919) != oldest) throw new AssertionError("order " + oldest.id + " is lost");
                if (oldest.id % 4 == 0) byPrice.remove(oldest.price);
                checksum += oldest.customer.length() + oldest.items.get(0);
            }
            if (id % 16 == 0) {
                long now = System.nanoTime();
                longestGap = Math.max(longestGap, now - before);
                before = now;
            }
        }
        System.out.println("checksum " + checksum + " cheapest " + byPrice.firstEntry().getValue().id);
        System.err.println("longest gap " + longestGap / 1000 + " us");
    }
}
