// jars: gson
// run: -Xmx24m GsonWork 2
// stress-interval: 20000
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.annotations.SerializedName;
import com.google.gson.reflect.TypeToken;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/** Writes orders as JSON, and reads them back both as objects and as a tree. */
public class GsonWork {
    enum State { OPEN, @SerializedName("on-its-way") SHIPPED, RETURNED }

    record Place(String city, double latitude) {}

    /** Has no default constructor, so Gson turns to sun.misc.Unsafe. */
    static final class Item {
        final String name;
        final int count;
        final BigDecimal price;

        Item(Random random) {
            name = Work.sentence(random, 3) + " \"<\u20ac>\"";
            count = random.nextInt(100);
            price = BigDecimal.valueOf(random.nextInt(100_000), 2);
        }
    }

    static final class Order {
        long id;
        State state;
        Place place;
        List<Item> items = new ArrayList<>();
        Map<String, int[]> marks = new TreeMap<>();
        transient String secret = "kept out";
    }

    static Order order(Random random) {
        Order order = new Order();
        order.id = random.nextLong();
        order.state = State.values()[random.nextInt(3)];
        order.place = new Place(Work.word(random), random.nextInt(9000) / 64.0);
        for (int i = random.nextInt(8); i >= 0; i--) order.items.add(new Item(random));
        order.marks.put(Work.word(random), random.ints(4, -9, 9).toArray());
        return order;
    }

    public static void main(String[] args) {
        Gson gson = new GsonBuilder().serializeNulls().setPrettyPrinting().create();
        Type listOfOrders = new TypeToken<List<Order>>() {}.getType();
        Random random = new Random(1);
        System.out.println(gson.toJson(order(random)));
        for (int round = Work.size(args); round > 0; round--) {
            List<Order> orders = new ArrayList<>();
            for (int i = 0; i < 300; i++) orders.add(order(random));
            String json = gson.toJson(orders, listOfOrders);
            List<Order> copy = gson.fromJson(json, listOfOrders);
            long items = 0;
            for (JsonElement order : JsonParser.parseString(json).getAsJsonArray()) {
                items += order.getAsJsonObject().getAsJsonArray("items").size();
            }
            System.out.println(Work.checksum(json) + ", " + items + " items, copy equal: "
                    + json.equals(gson.toJson(copy, listOfOrders)));
        }
        try {
            gson.fromJson("{\"id\": [1]}", Order.class);
        } catch (JsonParseException e) {
            System.out.println(e.getMessage());
        }
    }
}
