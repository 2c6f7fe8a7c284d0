// stress-interval: 20000
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.text.*;
import java.time.*;
import java.time.format.DateTimeFormatter;
import java.time.format.FormatStyle;
import java.util.*;

/** Charsets, time zones and the formats of several locales, which all come from the class library's data. */
public class Localization {
    static void show(String label, Object... values) {
        System.out.println(label + ": " + Arrays.toString(values));
    }

    public static void main(String[] args) throws Exception {
        String text = "Aé€Жあ漢😀";
        for (String name : List.of("utf8", "UTF-16", "UTF-32LE", "latin1", "windows-1252", "KOI8-R", "IBM037",
                "Shift_JIS", "EUC-KR", "GB18030", "Big5", "ISO-2022-JP")) {
            Charset charset = Charset.forName(name);
            byte[] bytes = text.getBytes(charset);
            show(charset.name(), HexFormat.of().formatHex(bytes), new String(bytes, charset));
        }
        show("default charset", Charset.defaultCharset());

        Instant instant = Instant.parse("2021-03-28T01:30:00Z");
        show("default zone", TimeZone.getDefault().getID(), new Date(instant.toEpochMilli()));
        for (String id : List.of("Europe/Berlin", "America/Sao_Paulo", "Asia/Kathmandu", "Australia/Lord_Howe")) {
            ZoneId zone = ZoneId.of(id);
            show(id, instant.atZone(zone), zone.getRules().previousTransition(instant),
                    TimeZone.getTimeZone(id).getDisplayName(Locale.US));
        }

        for (String tag : List.of("en-US", "de-DE", "fr-FR", "ja-JP", "ar-EG")) {
            Locale locale = Locale.forLanguageTag(tag);
            NumberFormat numbers = NumberFormat.getInstance(locale);
            show(tag, String.format(locale, "%,.2f %08d %e", 1234567.891, -42, 0.000123),
                    numbers.parse(numbers.format(9876.5)),
                    NumberFormat.getCurrencyInstance(locale).format(new BigDecimal("1234.565")),
                    DateTimeFormatter.ofLocalizedDateTime(FormatStyle.FULL).withLocale(locale)
                            .format(instant.atZone(ZoneId.of("Asia/Tokyo"))),
                    new MessageFormat("{0,number,percent} {1,choice,0#none|1#one|1<{1}}", locale).format(new Object[] {0.25, 3000}),
                    locale.getDisplayName(locale));
        }
        SimpleDateFormat dates = new SimpleDateFormat("EEE, d MMM yyyy HH:mm zzz", Locale.US);
        show("parsed", dates.parse("Wed, 4 Jul 2001 12:08 PDT").toInstant());

        List<String> words = Arrays.asList("Zebra", "Äpfel", "apfel", "öl", "Ober");
        words.sort(Collator.getInstance(Locale.GERMAN));
        BreakIterator sentences = BreakIterator.getSentenceInstance(Locale.US);
        sentences.setText("One thing. And another!");
        show("text", words, sentences.next(), Normalizer.normalize("éﬁ", Normalizer.Form.NFKD).length(), Character.getName('€'));
    }
}
