// Workload FILE: indexes the words of a manual with streams, writes and queries the index as XML, and packs it.

import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.StringReader;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;

public class Workload {
    private static final int SIZE = 200_000;
    private static final Pattern TAG = Pattern.compile("<[^>]*>");
    private static final Pattern WORD = Pattern.compile("[a-z]{3,}");

    record Entry(String word, long count) {
        String toXml() {
            return "<word count='" + count + "'>" + word + "</word>";
        }
    }

    static List<Entry> index(String html) {
        String text = TAG.matcher(html).replaceAll(" ").toLowerCase(Locale.ROOT);
        Map<String, Long> counts = WORD.matcher(text).results()
                .collect(Collectors.groupingBy(MatchResult::group, TreeMap::new, Collectors.counting()));
        return counts.entrySet().stream()
                .map(entry -> new Entry(entry.getKey(), entry.getValue()))
                .sorted(Comparator.comparingLong(Entry::count).reversed())
                .toList();
    }

    static BigInteger productOfCounts(String xml) throws Exception {
        NodeList words = DocumentBuilderFactory.newInstance().newDocumentBuilder()
                .parse(new InputSource(new StringReader(xml))).getElementsByTagName("word");
        BigInteger product = BigInteger.ONE;
        for (int i = 0, length = words.getLength(); i < length; i++)
            product = product.multiply(new BigInteger(((Element) words.item(i)).getAttribute("count")));
        return product;
    }

    static String digestOfPacked(String xml) throws Exception {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (GZIPOutputStream gzip = new GZIPOutputStream(packed)) {
            gzip.write(xml.getBytes(StandardCharsets.UTF_8));
        }
        return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(packed.toByteArray()));
    }

    public static void main(String[] arguments) throws Exception {
        List<Entry> entries;
        try (InputStream file = Files.newInputStream(Path.of(arguments[0]))) {
            entries = index(new String(file.readNBytes(SIZE), StandardCharsets.ISO_8859_1));
        }
        String xml = entries.stream().map(Entry::toXml).collect(Collectors.joining("\n", "<index>", "</index>"));
        for (Entry entry : entries.subList(0, 10))
            System.out.printf("%-12s %6d%n", entry.word(), entry.count());
        System.out.println(productOfCounts(xml).bitLength() + " " + digestOfPacked(xml));
    }
}
