import java.util.*;

/** A fixed amount of everyday work that shares nothing, for scaling.c to run on several threads. */
public class Independent {
    record Order(int customer, long cents) {}

    public static long work() {
        long checksum = 0, seed = 1;
        for (int round = 0; round < 400; round++) {
            Map<String, List<Order>> byCustomer = new HashMap<>();
            for (int i = 0; i < 2000; i++) {
                seed = seed * 6364136223846793005L + 1442695040888963407L;
                Order order = new Order((int) (seed >>> 56), seed >>> 44);
                byCustomer.computeIfAbsent("c" + order.customer(), name -> new ArrayList<>()).add(order);
            }
            for (List<Order> orders : byCustomer.values()) {
                orders.sort(Comparator.comparingLong(Order::cents));
                checksum += orders.get(orders.size() / 2).cents();
            }
        }
        return checksum;
    }
}
