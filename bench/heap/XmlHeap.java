package heap;

import java.io.StringReader;
import javax.xml.parsers.DocumentBuilderFactory;
import org.w3c.dom.Document;
import org.w3c.dom.Element;
import org.w3c.dom.Node;
import org.xml.sax.InputSource;

/** The JDK's DOM of a document with many orders, all of whose nodes have been visited. */
public final class XmlHeap {
    private static final int ORDERS = 50_000;

    private static Document parse() throws Exception {
        StringBuilder text = new StringBuilder("<orders>");
        for (int i = 0; i < ORDERS; i++) {
            text.append("<order id='").append(i).append("'><customer>Customer ").append(i % 977)
                .append("</customer><amount>").append(i + 1).append("</amount></order>");
        }
        InputSource source = new InputSource(new StringReader(text.append("</orders>").toString()));
        return DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(source);
    }

    public static void main(String[] args) throws Exception {
        Document document = parse();
        long sum = 0;
        for (Node node = document.getDocumentElement().getFirstChild(); node != null; node = node.getNextSibling()) {
            Meter.verify(node.getFirstChild().getTextContent().indexOf("Customer"), 0);
            sum += Long.parseLong(node.getLastChild().getTextContent()) - Long.parseLong(((Element) node).getAttribute("id"));
        }
        Meter.verify(sum, ORDERS);
        Alive.print(document);
    }
}
