// stress-interval: 100000
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.classfile.ClassFile;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.security.*;
import java.security.spec.NamedParameterSpec;
import java.text.ListFormat;
import java.time.*;
import java.time.format.DateTimeFormatter;
import java.util.*;
import java.util.random.RandomGeneratorFactory;
import java.util.stream.*;
import javax.crypto.*;
import javax.crypto.spec.HKDFParameterSpec;

/** A little of each part that the library has gained since 17. The random trials pass through methods that C++ replaces. */
public class NewLibrary {
    static final Tally tally = new Tally();

    static void show(String label, Probe.Question question) {
        System.out.println(label + ": " + Tally.outcomeOf(question));
    }

    static void text(String a, char c) {
        int i = tally.index(a.length()), j = tally.index(a.length());
        tally.add("indexOf within", () -> a.indexOf(c, i, j) + " " + a.indexOf("ab", i, j));
        tally.add("splitWithDelimiters", () -> a.splitWithDelimiters(String.valueOf(c), 3));
        tally.add("repeat", () -> new StringBuilder(a).repeat(c, 2).repeat(a, j & 3).toString());
    }

    static void numbers(long a, long b) {
        tally.add("division", () -> List.of(Math.ceilDiv(a, b), Math.ceilMod(a, b), Math.divideExact(a, b), Math.floorDivExact(a, b)));
        tally.add("bits", Math.unsignedMultiplyHigh(a, b) ^ Long.compress(a, b) ^ Long.expand(a, b) ^ Float.floatToFloat16(a));
        BigInteger big = BigInteger.valueOf(a).pow(1 + tally.random.nextInt(9));
        tally.add("parallelMultiply", () -> big.parallelMultiply(BigInteger.valueOf(b)));
        tally.add("root", () -> big.sqrtAndRemainder());
        tally.add("decimal root", () -> new BigDecimal(big, 3).sqrt(MathContext.DECIMAL64));
        tally.add("duration", () -> Duration.ofNanos(a) + " " + BigDecimal.valueOf(b, 2));
    }

    public static void main(String[] args) {
        for (int trial = 0; trial < 300; trial++) {
            text(StringIntrinsics.text(20), "a€é".charAt(trial % 3));
            numbers(tally.number(), tally.number());
        }
        tally.print();
        show("sequenced", () -> new LinkedHashSet<>(List.of(1, 2, 3)).reversed() + " " + new TreeMap<>(Map.of(1, 2)).sequencedValues().getLast());
        show("gatherers", () -> Stream.of(1, 2, 3, 4, 5).gather(Gatherers.windowSliding(3)).gather(Gatherers.scan(() -> 0, (sum, window) -> sum + window.getLast())).toList());
        show("emoji", () -> Character.isEmoji(0x1f600) + " " + "a😀".replaceAll("\\p{IsEmoji}", "!"));
        show("lists", () -> ListFormat.getInstance(Locale.of("de"), ListFormat.Type.OR, ListFormat.Style.FULL).format(List.of("a", "b", "c")));
        show("dates", () -> DateTimeFormatter.ofLocalizedPattern("yMMM").withLocale(Locale.JAPAN).format(Instant.EPOCH.atZone(ZoneId.of("Europe/Kyiv"))));
        show("random", () -> RandomGeneratorFactory.of("L64X128MixRandom").create(1).equiDoubles(0, 1, true, false).findFirst());
        show("class files", () -> ClassFile.of().parse(NewLibrary.class.getResourceAsStream("Tally.class").readAllBytes()).thisClass().asInternalName());
        show("key derivation", () -> HexFormat.of().formatHex(KDF.getInstance("HKDF-SHA256")
                .deriveData(HKDFParameterSpec.ofExtract().addIKM("secret".getBytes(UTF_8)).thenExpand(null, 8))));
        show("SHAKE", () -> HexFormat.of().formatHex(MessageDigest.getInstance("SHAKE128-256").digest(new byte[200])));
        show("key encapsulation", () -> {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("ML-KEM");
            generator.initialize(NamedParameterSpec.ML_KEM_512);
            KeyPair pair = generator.generateKeyPair();
            KEM.Encapsulated sent = KEM.getInstance("ML-KEM").newEncapsulator(pair.getPublic()).encapsulate();
            return sent.key().equals(KEM.getInstance("ML-KEM").newDecapsulator(pair.getPrivate()).decapsulate(sent.encapsulation()));
        });
        show("elliptic curves", () -> KeyPairGenerator.getInstance("Ed25519").generateKeyPair().getPublic().getEncoded().length);
        show("input", () -> IO.readln());
    }
}
