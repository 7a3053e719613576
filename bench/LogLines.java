import harness.Benchmark;

/** Strings: concatenating, searching, slicing, parsing and escaping log lines. */
public final class LogLines extends Benchmark {
    private static final String[] LEVELS = {"INFO", "WARN", "DEBUG", "ERROR"};
    private static final String[] PATHS = {"/index.html", "/api/users?name=<all>", "/static/app.js", "/a&b/search"};

    LogLines() {
        super("LogLines", 17066318465842L);
    }

    private static String format(int id) {
        return "[" + LEVELS[id % 4] + "] request=" + id + " path=" + PATHS[id / 3 % 4] + " bytes=" + id * 37L % 9973
                + " ";
    }

    private static String field(String line, String name) {
        int start = line.indexOf(name) + name.length();
        return line.substring(start, line.indexOf(' ', start));
    }

    private static String escape(String text) {
        StringBuilder escaped = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            switch (c) {
                case '<' -> escaped.append("&lt;");
                case '>' -> escaped.append("&gt;");
                case '&' -> escaped.append("&amp;");
                default -> escaped.append(c);
            }
        }
        return escaped.toString();
    }

    private static int severity(String line) {
        return switch (line.substring(1, line.indexOf(']'))) {
            case "ERROR" -> 3;
            case "WARN" -> 2;
            case "INFO" -> 1;
            default -> 0;
        };
    }

    @Override
    protected long iterate() {
        long total = 0;
        for (int id = 0; id < 15_000; id++) {
            String line = format(id);
            String path = field(line, "path=");
            total += severity(line) * Long.parseLong(field(line, "bytes="));
            total += path.startsWith("/static") ? path.replace('/', '_').length() : escape(path).hashCode();
        }
        return total;
    }

    public static void main(String[] args) throws Exception {
        new LogLines().run(args);
    }
}
