import com.google.common.base.Splitter;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.gson.Gson;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.mozilla.javascript.Context;
import org.mozilla.javascript.Function;
import org.mozilla.javascript.Scriptable;

/** A plugin on Gson, Guava and Rhino, which prices a basket by a rule in JavaScript. It is called as Tenant is. */
public class Pricer {
    static final class Basket {
        long id;
        String coupons;
        List<Line> lines;
    }

    static final class Line {
        String sku;
        int quantity;
    }

    static final class Quote {
        long id;
        long cents;
        List<String> coupons;
    }

    private static final Gson JSON = new Gson();
    private static final Splitter COUPONS = Splitter.on(',').trimResults().omitEmptyStrings();
    private static final LoadingCache<String, Integer> PRICES = CacheBuilder.newBuilder().maximumSize(100)
            .build(CacheLoader.from(sku -> 100 + Math.floorMod(sku.hashCode(), 900)));
    private static final Scriptable SCOPE;
    private static final Function RULE;

    static {
        Context context = Context.enter();
        SCOPE = context.initStandardObjects();
        RULE = context.compileFunction(SCOPE, "function (price, quantity, coupons) {"
                + " var off = quantity >= 5 ? 0.1 : 0; if (/SPRING/.test(coupons)) off += 0.05;"
                + " return Math.round(price * quantity * (1 - off)); }", "rule", 1, null);
        Context.exit();
    }

    public static String request(int n) {
        return "{\"id\":" + n + ",\"coupons\":\"" + (n % 3 == 0 ? "spring, new" : "new")
                + "\",\"lines\":[{\"sku\":\"tea-" + n % 40 + "\",\"quantity\":" + (1 + n % 9)
                + "},{\"sku\":\"pot\",\"quantity\":1}]}";
    }

    public static String handle(String request) {
        Basket basket = JSON.fromJson(request, Basket.class);
        Quote quote = new Quote();
        quote.id = basket.id;
        String coupons = basket.coupons.toUpperCase(Locale.ROOT);
        quote.coupons = COUPONS.splitToList(coupons);
        Context context = Context.enter();
        try {
            for (Line line : basket.lines) {
                Object[] arguments = {PRICES.getUnchecked(line.sku), line.quantity, coupons};
                quote.cents += (long) Context.toNumber(RULE.call(context, SCOPE, SCOPE, arguments));
            }
        } finally {
            Context.exit();
        }
        return JSON.toJson(quote);
    }

    public static String token() { return UUID.randomUUID() + " " + Math.random(); }

    public static void main(String[] args) throws Exception { Requests.time(n -> handle(request(n))); }
}
