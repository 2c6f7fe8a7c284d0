// jars: jetty9-server jetty9-http jetty9-io jetty9-util servlet-api
// grants: loopback
// stress-interval: 100000
import java.io.IOException;
import java.net.*;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.AbstractHandler;

/**
 * A service on Jetty that writes a page for each request, and keeps the latest pages. With the argument "serve" it prints its port and
 * runs until its input ends. Otherwise it calls itself a few times.
 */
public class JettyServer extends AbstractHandler {
    private static final int KEPT_PAGES = 20_000;

    private final AtomicInteger served = new AtomicInteger();
    private final Map<Integer, String> pages = new LinkedHashMap<>() {
        @Override protected boolean removeEldestEntry(Map.Entry<Integer, String> eldest) { return size() > KEPT_PAGES; }
    };

    @Override public void handle(String target, Request base, HttpServletRequest request, HttpServletResponse response) throws IOException {
        int number = served.incrementAndGet();
        StringBuilder page = new StringBuilder("<h1>Order ").append(number).append("</h1><ul>");
        for (int line = 0; line < 20; line++) page.append("<li>").append(line).append(": ").append(number * 31 % (line + 97)).append("</li>");
        String text = page.append("</ul>").toString();
        synchronized (pages) {
            pages.put(number, text);
        }
        response.setContentType("text/html; charset=utf-8");
        response.getWriter().write(text);
        base.setHandled(true);
    }

    public static void main(String[] args) throws Exception {
        Server server = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        server.setHandler(new JettyServer());
        server.start();
        int port = ((ServerConnector) server.getConnectors()[0]).getLocalPort();
        if (args.length > 0 && args[0].equals("serve")) {
            System.out.println(port);
            System.in.read();
        } else {
            URL url = URI.create("http://127.0.0.1:" + port + "/").toURL();
            int hash = 0;
            for (int i = 0; i < 300; i++) hash = 31 * hash + new String(url.openConnection(Proxy.NO_PROXY).getInputStream().readAllBytes()).hashCode();
            System.out.println(hash);
        }
        server.stop();
    }
}
