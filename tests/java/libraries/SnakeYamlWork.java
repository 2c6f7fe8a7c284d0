// jars: snakeyaml
// run: -Xmx32m SnakeYamlWork
// stress-interval: 20000
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TimeZone;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.YAMLException;

/** Loads and dumps documents, and beans through java.beans. */
public class SnakeYamlWork {
    public static class Service {
        private String name;
        private List<Integer> ports;

        public String getName() { return name; }
        public void setName(String name) { this.name = name; }
        public List<Integer> getPorts() { return ports; }
        public void setPorts(List<Integer> ports) { this.ports = ports; }
    }

    public static class Cluster {
        public List<Service> services = new ArrayList<>();
    }

    public static void main(String[] args) {
        TimeZone.setDefault(TimeZone.getTimeZone("Europe/Paris"));
        Yaml yaml = new Yaml();
        Map<String, Object> document = yaml.load("""
            base: &base {retries: 0x10, ratio: 1.5e+3, on: yes}
            live:
              <<: *base
              since: 2001-12-14t21:59:43.10-05:00
              motto: >
                folded
                café
              tags: !!set {a, b}
            """);
        System.out.println(document);
        System.out.print(yaml.dump(document));
        Random random = new Random(1);
        Cluster cluster = new Cluster();
        for (int i = 0; i < 300; i++) {
            Service service = new Service();
            service.setName(Work.sentence(random, 3));
            service.setPorts(random.ints(3, 1, 65536).boxed().toList());
            cluster.services.add(service);
        }
        String text = yaml.dumpAsMap(cluster);
        System.out.println(Work.checksum(text) + " " + text.equals(yaml.dumpAsMap(yaml.loadAs(text, Cluster.class))));
        try {
            yaml.load("a: [1, 2\nb: 3");
        } catch (YAMLException e) {
            System.out.println(e.getMessage());
        }
    }
}
