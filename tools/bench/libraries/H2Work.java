// jars: h2
// run: -Xmx48m H2Work 1
// stress-interval: 20000
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Four tellers move money in a file database, which is then closed, reopened and audited. */
public class H2Work {
    static final int ACCOUNTS = 200;
    // H2 2.1 can lose an update that races with a rollback of the same row, on any VM. So each teller
    // has two of the accounts beyond these to itself, for the transfers that it takes back.
    static final int SHARED = ACCOUNTS - 8;

    static void create(Connection db) throws SQLException {
        db.createStatement().execute("""
            create table account(id int primary key, owner varchar(60), balance decimal(12, 2));
            create table transfer(id identity, source int references account, target int references account,
                                  amount int check amount > 0, note varchar(200));
            create index on transfer(amount)""");
        Random random = new Random(1);
        try (PreparedStatement insert = db.prepareStatement("insert into account values(?, ?, 1000)")) {
            for (int id = 0; id < ACCOUNTS; id++) {
                insert.setInt(1, id);
                insert.setString(2, Work.sentence(random, 2));
                insert.addBatch();
            }
            insert.executeBatch();
        }
    }

    static Void teller(String url, int seed, int transfers) throws SQLException {
        Random random = new Random(seed);
        try (Connection db = DriverManager.getConnection(url);
             PreparedStatement add = db.prepareStatement("update account set balance = balance + ? where id = ?");
             PreparedStatement log = db.prepareStatement(
                     "insert into transfer(source, target, amount, note) values(?, ?, ?, ?)")) {
            db.setAutoCommit(false);
            for (int i = 0; i < transfers; i++) {
                boolean takenBack = i % 10 == 9;
                int source = takenBack ? ACCOUNTS - 2 * seed : random.nextInt(SHARED);
                int target = takenBack ? source + 1 : (source + 1 + random.nextInt(SHARED - 1)) % SHARED;
                int amount = 1 + random.nextInt(50);
                // Rows are locked in order, so no two tellers deadlock.
                for (int id : new int[] {Math.min(source, target), Math.max(source, target)}) {
                    add.setInt(1, id == source ? -amount : amount);
                    add.setInt(2, id);
                    add.executeUpdate();
                }
                log.setInt(1, source);
                log.setInt(2, target);
                log.setInt(3, amount);
                log.setString(4, Work.sentence(random, 6));
                log.executeUpdate();
                if (takenBack) db.rollback(); else db.commit();
            }
        }
        return null;
    }

    static void print(Statement statement, String query) throws SQLException {
        try (ResultSet rows = statement.executeQuery(query)) {
            while (rows.next()) {
                for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) System.out.print(rows.getString(i) + "|");
                System.out.println();
            }
        }
    }

    static void audit(Statement statement) throws SQLException {
        print(statement, "select count(*), sum(balance), min(balance), max(balance) from account");
        print(statement, "select count(*), sum(amount), sum(length(note)) from transfer");
        print(statement, """
            select owner, balance, count(*), rank() over (order by balance desc)
            from account a join transfer t on t.target = a.id
            group by a.id order by balance desc, a.id limit 5""");
        print(statement, """
            select count(*) from account a where balance <> 1000
              + (select coalesce(sum(amount), 0) from transfer where target = a.id)
              - (select coalesce(sum(amount), 0) from transfer where source = a.id)""");
        print(statement, "select count(*) from transfer where note regexp 'ka.*lum' and amount between 10 and 20");
        try {
            statement.execute("insert into account values(1, 'twice', 0)");
        } catch (SQLException e) {
            System.out.println("refused with state " + e.getSQLState());
        }
    }

    public static void main(String[] args) throws Exception {
        Work.inTemporaryFolder(folder -> {
            String url = "jdbc:h2:" + folder.resolve("bank") + ";LOCK_TIMEOUT=600000;CACHE_SIZE=4096";
            try (Connection db = DriverManager.getConnection(url)) {
                create(db);
                List<Callable<Void>> tellers = new ArrayList<>();
                for (int seed : new int[] {1, 2, 3, 4}) tellers.add(() -> teller(url, seed, 100 * Work.size(args)));
                ExecutorService pool = Executors.newFixedThreadPool(tellers.size());
                List<Future<Void>> results = pool.invokeAll(tellers);
                pool.shutdown();
                for (Future<Void> result : results) result.get();
            }
            try (Connection db = DriverManager.getConnection(url + ";IFEXISTS=TRUE")) {
                audit(db.createStatement());
            }
        });
    }
}
