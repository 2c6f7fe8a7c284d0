import java.text.*;
import java.util.Locale;
import java.util.concurrent.Callable;

/** A report made with String.format, DecimalFormat and MessageFormat. */
class Formatting implements Callable<Long> {
    @Override
    public Long call() {
        DecimalFormat money = new DecimalFormat("#,##0.00", DecimalFormatSymbols.getInstance(Locale.ROOT));
        MessageFormat message = new MessageFormat("{0} owes {1}", Locale.ROOT);
        long sum = 0;
        for (int i = 0; i < 3000; i++) {
            double amount = i * 12.375;
            sum += String.format(Locale.ROOT, "%-10s|%6d|%08x|%10.3f", "row" + i, i, i * 31, amount).hashCode();
            sum += message.format(new Object[] {"client " + i, money.format(amount)}).hashCode();
            sum += ("mean=" + amount / 8).length();
        }
        return sum;
    }
}
