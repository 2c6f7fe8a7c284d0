import java.util.List;
import java.util.random.RandomGenerator;
import java.util.random.RandomGeneratorFactory;

/** The algorithms of java.util.random, most of which are services of another module. */
public class RandomGenerators {
    public static void main(String[] args) {
        System.out.println(RandomGenerator.getDefault().getClass().getName());
        System.out.println(RandomGeneratorFactory.all().map(RandomGeneratorFactory::name).sorted().toList());
        for (String name : List.of(RandomGeneratorFactory.getDefault().name(), "Xoshiro256PlusPlus")) {
            System.out.println(name + " " + RandomGeneratorFactory.of(name).create(42).nextLong());
        }
    }
}
