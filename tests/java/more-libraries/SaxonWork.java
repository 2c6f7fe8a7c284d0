// jars: Saxon-HE
// stress-interval: 20000
import java.io.StringReader;
import java.util.Random;
import javax.xml.transform.stream.StreamSource;
import net.sf.saxon.s9api.Processor;
import net.sf.saxon.s9api.XQueryEvaluator;
import net.sf.saxon.s9api.XdmNode;

/** Runs XSLT 3.0 and XQuery over a generated document. */
public class SaxonWork {
    public static void main(String[] args) throws Exception {
        Random random = new Random(1);
        StringBuilder xml = new StringBuilder("<books>");
        for (int i = 0; i < 500; i++) {
            xml.append("<book year='" + (2000 + random.nextInt(5)) + "' price='" + random.nextInt(9000) / 100.0 + "'>"
                    + Work.sentence(random, 3) + "</book>");
        }
        Processor saxon = new Processor(false);
        XdmNode books = saxon.newDocumentBuilder().build(new StreamSource(new StringReader(xml + "</books>")));
        saxon.newXsltCompiler().compile(new StreamSource(new StringReader("""
            <xsl:stylesheet version="3.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" expand-text="yes">
              <xsl:output indent="yes"/>
              <xsl:template match="books"><years>
                <xsl:for-each-group select="book" group-by="@year"><xsl:sort select="@year"/>
                  <year n="{format-integer(@year, 'I')}">{format-number(avg(current-group()/@price), '0.00')}</year>
                </xsl:for-each-group>
              </years></xsl:template>
            </xsl:stylesheet>"""))).load30().applyTemplates(books, saxon.newSerializer(System.out));
        XQueryEvaluator query = saxon.newXQueryCompiler().compile(
                "(for $b in //book[matches(., '^ka')] order by number($b/@price), $b return upper-case($b))[position() < 4]").load();
        query.setContextItem(books);
        query.forEach(System.out::println);
    }
}
