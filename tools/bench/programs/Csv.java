import java.util.*;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;

/** Splits lines into records, then groups, sorts and joins them with streams. */
class Csv implements Callable<Long> {
    record Sale(String region, String product, int units, double price) {}

    record Key(String region, String product) {}

    @Override
    public Long call() {
        Random random = new Random(3);
        String[] regions = {"north", "South", "EAST", " west "};
        StringJoiner text = new StringJoiner("\n");
        for (int i = 0; i < 12_000; i++) {
            text.add(regions[random.nextInt(4)] + ",item-" + random.nextInt(300) + "," + random.nextInt(50) + ","
                    + random.nextInt(100) + ".25");
        }
        Map<Key, Double> revenue = text.toString().lines()
                .map(line -> line.split(","))
                .map(f -> new Sale(f[0].strip().toLowerCase(), f[1], Integer.parseInt(f[2]), Double.parseDouble(f[3])))
                .filter(sale -> sale.units() > 0)
                .collect(Collectors.groupingBy(sale -> new Key(sale.region(), sale.product()),
                        Collectors.summingDouble(sale -> sale.units() * sale.price())));
        return (long) revenue.entrySet().stream()
                .sorted(Map.Entry.<Key, Double>comparingByValue().reversed()
                        .thenComparing(entry -> entry.getKey().product()).thenComparing(entry -> entry.getKey().region()))
                .map(entry -> entry.getKey().region() + ":" + entry.getValue().longValue())
                .collect(Collectors.joining(";")).hashCode();
    }
}
