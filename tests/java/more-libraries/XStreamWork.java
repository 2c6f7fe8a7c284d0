// jars: xstream
// run: --add-opens=java.base/java.util=ALL-UNNAMED XStreamWork
// grants: trusted
// stress-interval: 20000
import com.thoughtworks.xstream.XStream;
import com.thoughtworks.xstream.io.xml.DomDriver;
import java.util.List;
import java.util.Map;

/** Reads back List.of, whose serial form XStream makes without a constructor and fills through Unsafe. */
public class XStreamWork {
    static final class Order {
        final List<String> items;
        final Map<String, Integer> prices;

        Order(List<String> items, Map<String, Integer> prices) {
            this.items = items;
            this.prices = prices;
        }
    }

    public static void main(String[] args) {
        XStream xstream = new XStream(new DomDriver());
        xstream.allowTypesByWildcard(new String[] {"XStreamWork$*", "java.util.*"});
        String xml = xstream.toXML(new Order(List.of("tea", "bün", "jam"), Map.of("tea", 3)));
        Order order = (Order) xstream.fromXML(xml);
        System.out.println(xml + "\n" + order.items + " " + order.prices + " " + order.items.getClass());
        System.out.println(xstream.fromXML(xstream.toXML(List.of(1, 2))));
    }
}
