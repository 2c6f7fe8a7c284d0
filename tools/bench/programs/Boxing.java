import java.util.*;
import java.util.concurrent.Callable;

/** Memoised recursion and grouping, all in boxed numbers. */
class Boxing implements Callable<Long> {
    private final Map<Long, Integer> steps = new HashMap<>(Map.of(1L, 0));

    private Integer collatz(Long n) {
        Integer known = steps.get(n);
        if (known == null) {
            known = 1 + collatz(n % 2 == 0 ? n / 2 : 3 * n + 1);
            steps.put(n, known);
        }
        return known;
    }

    @Override
    public Long call() {
        Map<Integer, List<Double>> groups = new HashMap<>();
        for (Long n = 1L; n < 60_000; n++) {
            groups.computeIfAbsent(collatz(n), key -> new ArrayList<>()).add(n / 7.0);
        }
        Double total = 0.0;
        for (List<Double> group : groups.values()) {
            for (Double value : group) total += value / Collections.max(group.subList(0, 1));
        }
        return total.longValue() + groups.size();
    }
}
