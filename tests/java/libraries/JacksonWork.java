// jars: jackson-core jackson-databind jackson-annotations
// run: -Xmx32m JacksonWork
// stress-interval: 20000
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;

/** Binds polymorphic beans and records to JSON and back. */
public class JacksonWork {
    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
    @JsonSubTypes({@JsonSubTypes.Type(value = Circle.class, name = "circle"),
                   @JsonSubTypes.Type(value = Label.class, name = "label")})
    interface Shape {}

    record Circle(double radius, UUID id, byte[] pixels) implements Shape {}

    static final class Label implements Shape {
        private final String text;
        public Map<String, List<Date>> edits;

        @JsonCreator
        Label(@JsonProperty("text") String text) { this.text = text; }

        public String getText() { return text; }
    }

    public static void main(String[] args) throws Exception {
        ObjectMapper mapper = JsonMapper.builder().enable(MapperFeature.SORT_PROPERTIES_ALPHABETICALLY)
                .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS).build();
        TypeReference<List<Shape>> type = new TypeReference<>() {};
        Random random = new Random(1);
        List<Shape> shapes = new ArrayList<>();
        for (int i = 0; i < 500; i++) {
            Label label = new Label(Work.sentence(random, 4));
            label.edits = Map.of("by " + i, List.of(new Date(random.nextInt() * 1000L)));
            shapes.add(label);
            shapes.add(new Circle(random.nextDouble(), new UUID(random.nextLong(), i), new byte[i % 7]));
        }
        System.out.println(mapper.writerFor(type).withDefaultPrettyPrinter().writeValueAsString(shapes.subList(0, 2)));
        byte[] json = mapper.writerFor(type).writeValueAsBytes(shapes);
        System.out.println(Work.checksum(json));
        System.out.println(Work.checksum(mapper.writerFor(type).writeValueAsBytes(mapper.readValue(json, type))));
        System.out.println(mapper.readTree(json).at("/77/radius"));
        try {
            mapper.readValue("[{\"kind\": \"square\"}]", type);
        } catch (JacksonException e) {
            System.out.println(e.getOriginalMessage());
        }
    }
}
