import java.time.*;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAdjusters;
import java.util.concurrent.Callable;

/** Recurring appointments in java.time: arithmetic, zones, printing and parsing. */
class Calendar implements Callable<Long> {
    @Override
    public Long call() {
        ZoneId home = ZoneId.of("Europe/Paris"), away = ZoneId.of("America/New_York");
        DateTimeFormatter format = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm");
        LocalDate first = LocalDate.of(2000, 1, 1);
        long sum = 0;
        for (int i = 0; i < 5000; i++) {
            LocalDate day = first.plusDays(i % 7000).with(TemporalAdjusters.nextOrSame(DayOfWeek.of(1 + i % 5)));
            ZonedDateTime there = day.atTime(9, i % 60).atZone(home).withZoneSameInstant(away);
            LocalDateTime parsed = LocalDateTime.parse(format.format(there), format);
            sum += parsed.getHour() + ChronoUnit.WEEKS.between(first, day) + Period.between(first, day).getMonths();
        }
        return sum;
    }
}
