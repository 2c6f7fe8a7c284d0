import java.io.StringReader;
import java.security.KeyPairGenerator;
import javax.xml.parsers.DocumentBuilderFactory;
import org.xml.sax.InputSource;

/** Two jobs that each load megabytes of the library's classes, and few of the same. */
public class Wide {
    static String parse(String xml) throws Exception {
        var builder = DocumentBuilderFactory.newInstance().newDocumentBuilder();
        return builder.parse(new InputSource(new StringReader(xml))).getDocumentElement().getTextContent();
    }

    /** Reflection reads these names from the class file. */
    static String describeParser() throws Exception {
        return DocumentBuilderFactory.newInstance().newDocumentBuilder().getClass().getMethod("newDocument").toString();
    }

    static String makeKey() throws Exception {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
        generator.initialize(512);
        return generator.generateKeyPair().getPublic().getAlgorithm();
    }
}
