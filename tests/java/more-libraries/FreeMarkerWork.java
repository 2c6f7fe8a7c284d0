// jars: freemarker
// stress-interval: 20000
import freemarker.template.Configuration;
import freemarker.template.Template;
import java.io.PrintWriter;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;

/** Fills a template from beans, with German numbers and dates. */
public class FreeMarkerWork {
    public static class Line {
        private final int number;

        Line(int number) { this.number = number; }

        public double getPrice() { return number * 1234.5; }
        public Date getDue() { return new Date(number * 40L * 86_400_000); }
        public String label(String prefix) { return prefix + " <" + number + ">"; }
    }

    public static void main(String[] args) throws Exception {
        Configuration configuration = new Configuration(Configuration.VERSION_2_3_23);
        configuration.setLocale(Locale.GERMANY);
        configuration.setTimeZone(TimeZone.getTimeZone("Europe/Berlin"));
        new Template("invoice", """
            <#macro row line>${line.label("item")?html}: ${line.price} on ${line.due?date?string.long}</#macro>
            <#list lines?sort_by("price")?reverse as line>${line?counter}. <@row line/>
            </#list>""", configuration).process(Map.of("lines", List.of(new Line(2), new Line(7), new Line(4))),
                new PrintWriter(System.out));
    }
}
