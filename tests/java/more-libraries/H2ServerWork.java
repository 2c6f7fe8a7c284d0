// jars: h2
// grants: loopback temp-folder
// stress-interval: 100000
import java.sql.*;
import java.util.Random;
import org.h2.tools.Server;

/** JDBC over TCP, to a server in the same VM. */
public class H2ServerWork {
    public static void main(String[] args) throws Exception {
        System.setProperty("h2.bindAddress", "127.0.0.1");
        Server server = Server.createTcpServer("-tcpPort", "0", "-ifNotExists").start();
        try (Connection connection = DriverManager.getConnection("jdbc:h2:tcp://127.0.0.1:" + server.getPort() + "/mem:words")) {
            connection.createStatement().execute("create table words(id int primary key, word varchar)");
            PreparedStatement insert = connection.prepareStatement("insert into words values(?, ?)");
            Random random = new Random(1);
            for (int i = 0; i < 2000; i++) {
                insert.setInt(1, i);
                insert.setString(2, Work.word(random));
                insert.executeUpdate();
            }
            ResultSet rows = connection.createStatement().executeQuery("select word, count(*) from words group by word order by 2 desc, 1 limit 5");
            while (rows.next()) System.out.println(rows.getString(1) + " " + rows.getInt(2));
        } finally {
            server.stop();
        }
    }
}
