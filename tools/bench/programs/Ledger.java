import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.*;
import java.util.concurrent.Callable;

/** Loans in BigDecimal, with Optional and a business exception. */
class Ledger implements Callable<Long> {
    static final class Overdrawn extends Exception {
        private static final long serialVersionUID = 1;
    }

    static final class Account {
        BigDecimal balance = new BigDecimal("2500.00");

        void pay(BigDecimal amount) throws Overdrawn {
            if (balance.compareTo(Objects.requireNonNull(amount)) < 0) throw new Overdrawn();
            balance = balance.subtract(amount);
        }
    }

    @Override
    public Long call() {
        Map<String, Account> accounts = new TreeMap<>();
        BigDecimal rate = new BigDecimal("0.0375"), months = BigDecimal.valueOf(12), total = BigDecimal.ZERO;
        for (int i = 0; i < 40_000; i++) {
            String id = "AC" + i % 400;
            Account account = Optional.ofNullable(accounts.get(id)).orElseGet(Account::new);
            accounts.putIfAbsent(id, account);
            BigDecimal interest = account.balance.multiply(rate).divide(months, 2, RoundingMode.HALF_EVEN);
            try {
                account.pay(interest.add(BigDecimal.valueOf(i % 9000, 2)));
                total = total.add(interest);
            } catch (Overdrawn overdrawn) {
                account.balance = new BigDecimal(i + ".50");
            }
        }
        return (long) total.toPlainString().hashCode();
    }
}
