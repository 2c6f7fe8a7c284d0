// jars: lucene-core-8* lucene-analyzers-common-8* lucene-queryparser-8*
// run: -Xmx48m LuceneWork
// stress-interval: 20000
import java.util.Random;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.en.EnglishAnalyzer;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.IntPoint;
import org.apache.lucene.document.NumericDocValuesField;
import org.apache.lucene.document.StringField;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.Term;
import org.apache.lucene.queryparser.classic.QueryParser;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.search.Sort;
import org.apache.lucene.search.SortField;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.FSDirectory;

/** Builds an index on disk, deletes from it, merges it and searches it. */
public class LuceneWork {
    static void index(Directory directory, Analyzer analyzer) throws Exception {
        Random random = new Random(1);
        try (IndexWriter writer = new IndexWriter(directory, new IndexWriterConfig(analyzer).setMaxBufferedDocs(300))) {
            for (int id = 0; id < 1000; id++) {
                Document document = new Document();
                document.add(new StringField("id", "" + id, Field.Store.YES));
                document.add(new NumericDocValuesField("order", id));
                document.add(new IntPoint("year", 1900 + random.nextInt(120)));
                document.add(new TextField("body", Work.sentence(random, 10 + random.nextInt(30)), Field.Store.YES));
                writer.addDocument(document);
            }
            for (int id = 0; id < 1000; id += 17) writer.deleteDocuments(new Term("id", "" + id));
            writer.forceMerge(1);
        }
    }

    public static void main(String[] args) throws Exception {
        Work.inTemporaryFolder(folder -> {
            try (Directory directory = FSDirectory.open(folder); Analyzer analyzer = new EnglishAnalyzer()) {
                index(directory, analyzer);
                try (DirectoryReader reader = DirectoryReader.open(directory)) {
                    IndexSearcher searcher = new IndexSearcher(reader);
                    Sort sort = new Sort(SortField.FIELD_SCORE, new SortField("order", SortField.Type.LONG));
                    for (String text : new String[] {"gor AND lum -ka", "\"ber co\"~3", "norost*", "kalumi~1"}) {
                        Query query = new QueryParser("body", analyzer).parse(text);
                        System.out.print(query + ": " + searcher.count(query));
                        for (ScoreDoc hit : searcher.search(query, 3, sort, true).scoreDocs) {
                            System.out.print(" " + searcher.doc(hit.doc).get("id") + "=" + hit.score);
                        }
                        System.out.println();
                    }
                    System.out.println(searcher.count(IntPoint.newRangeQuery("year", 1950, 1960)));
                }
            }
        });
    }
}
