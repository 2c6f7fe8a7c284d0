// jars: derby
// stress-interval: 20000
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Random;

/** Fills a database on disk, shuts it down and queries it. Derby compiles each statement to a class. */
public class DerbyWork {
    static void shutDown(String url) {
        try {
            DriverManager.getConnection(url + ";shutdown=true");
        } catch (SQLException e) {
            System.out.println("shut down: " + e.getSQLState());
        }
    }

    public static void main(String[] args) throws Exception {
        Work.inTemporaryFolder(folder -> {
            System.setProperty("derby.system.home", folder.toString());
            try (Connection db = DriverManager.getConnection("jdbc:derby:words;create=true")) {
                db.setAutoCommit(false);
                db.createStatement().execute("create table words(id int primary key, word varchar(20))");
                PreparedStatement insert = db.prepareStatement("insert into words values(?, ?)");
                Random random = new Random(1);
                for (int i = 0; i < 1000; i++) {
                    insert.setInt(1, i);
                    insert.setString(2, Work.word(random));
                    insert.execute();
                }
                db.commit();
            }
            shutDown("jdbc:derby:words");
            try (Connection db = DriverManager.getConnection("jdbc:derby:words")) {
                ResultSet rows = db.createStatement().executeQuery("select a.word, count(*) from words a join words b"
                        + " on b.id = a.id + 1 group by a.word order by 2 desc, 1 fetch first 4 rows only");
                while (rows.next()) System.out.println(rows.getString(1) + " " + rows.getInt(2));
            }
            shutDown("jdbc:derby:");
        });
    }
}
