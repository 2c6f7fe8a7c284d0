// grants: loopback
// stress-interval: 100000
import com.sun.net.httpserver.*;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.net.*;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.*;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.HexFormat;
import java.util.Random;
import javax.net.ssl.*;

/** The library's HTTP clients against its server, over TLS 1.3 with a key on an elliptic curve. */
public class HttpsWork {
    /** One element of DER, of less than 65,536 bytes. */
    static byte[] der(int tag, byte[]... parts) {
        ByteArrayOutputStream body = new ByteArrayOutputStream(), whole = new ByteArrayOutputStream();
        for (byte[] part : parts) body.writeBytes(part);
        whole.write(tag);
        if (body.size() >= 128) whole.write(body.size() >= 256 ? 0x82 : 0x81);
        if (body.size() >= 256) whole.write(body.size() >> 8);
        whole.write(body.size());
        whole.writeBytes(body.toByteArray());
        return whole.toByteArray();
    }

    static Certificate certifyLocalHost(KeyPair keys) throws Exception {
        final int sequence = 0x30, integer = 2, bits = 3, identifier = 6, time = 0x18;
        byte[] ecdsaWithSha256 = der(sequence, der(identifier, HexFormat.of().parseHex("2a8648ce3d040302")));
        byte[] name = new javax.security.auth.x500.X500Principal("CN=localhost").getEncoded();
        byte[] validity = der(sequence, der(time, "20000101000000Z".getBytes()), der(time, "99991231235959Z".getBytes()));
        byte[] signed = der(sequence, der(integer, new byte[] {1}), ecdsaWithSha256, name, validity, name, keys.getPublic().getEncoded());
        Signature signature = Signature.getInstance("SHA256withECDSA");
        signature.initSign(keys.getPrivate());
        signature.update(signed);
        byte[] whole = der(sequence, signed, ecdsaWithSha256, der(bits, new byte[1], signature.sign()));
        return CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(whole));
    }

    static SSLContext newContext() throws Exception {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
        generator.initialize(256);
        KeyPair keys = generator.generateKeyPair();
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        store.setKeyEntry("own", keys.getPrivate(), new char[1], new Certificate[] {certifyLocalHost(keys)});
        KeyManagerFactory own = KeyManagerFactory.getInstance("SunX509");
        own.init(store, new char[1]);
        TrustManagerFactory trusted = TrustManagerFactory.getInstance("PKIX");
        trusted.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(own.getKeyManagers(), trusted.getTrustManagers(), null);
        return context;
    }

    public static void main(String[] args) throws Exception {
        SSLContext context = newContext();
        HttpsServer server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(context));
        server.createContext("/", exchange -> {
            byte[] answer = (exchange.getRequestMethod() + " " + new String(exchange.getRequestBody().readAllBytes(), "UTF-8").hashCode()).getBytes();
            exchange.sendResponseHeaders(200, answer.length);
            exchange.getResponseBody().write(answer);
            exchange.close();
        });
        server.start();
        URI uri = URI.create("https://localhost:" + server.getAddress().getPort() + "/");

        HttpClient client = HttpClient.newBuilder().sslContext(context).build();
        for (int words : new int[] {1, 20000}) {
            HttpRequest request = HttpRequest.newBuilder(uri).POST(HttpRequest.BodyPublishers.ofString(Work.sentence(new Random(1), words))).build();
            HttpResponse<String> response = client.send(request, HttpResponse.BodyHandlers.ofString());
            SSLSession session = response.sslSession().orElseThrow();
            System.out.println(response.statusCode() + " " + response.body() + " " + session.getProtocol() + " " + session.getCipherSuite());
        }

        HttpsURLConnection connection = (HttpsURLConnection) uri.toURL().openConnection(Proxy.NO_PROXY);
        connection.setSSLSocketFactory(context.getSocketFactory());
        System.out.println(new String(connection.getInputStream().readAllBytes()));
        try {
            uri.toURL().openConnection(Proxy.NO_PROXY).connect();
        } catch (SSLHandshakeException untrusted) {
            System.out.println("The system's certificates do not vouch for it");
        }
        server.stop(0);
    }
}
