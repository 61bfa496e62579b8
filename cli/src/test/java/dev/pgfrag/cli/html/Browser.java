package dev.pgfrag.cli.html;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.pgfrag.testkit.Program;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Headless Chromium, driven by the few WebDriver commands that the tests need. Both programs come from the `PATH`.
final class Browser implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
    private final Process driver;
    private String address;

    /// @param profile an empty directory
    Browser(Path profile) throws IOException, InterruptedException {
        driver = new ProcessBuilder("chromedriver", "--port=0")
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            address = "http://127.0.0.1:" + port(driver.inputReader()) + "/session";
            address += "/" + post("", capabilities(profile)).get("sessionId").asText();
        } catch (IOException | RuntimeException e) {
            stop();
            throw e;
        }
    }

    /// Opens a file afresh, and forgets what earlier pages asked for or complained of.
    void open(Path file) throws IOException, InterruptedException {
        post("/url", Map.of("url", "about:blank"));
        requests();
        complaints();
        post("/url", Map.of("url", file.toUri().toString()));
    }

    void click(String selector) throws IOException, InterruptedException {
        post(element(selector) + "/click", Map.of());
    }

    void type(String selector, String text) throws IOException, InterruptedException {
        post(element(selector) + "/value", Map.of("text", text));
    }

    JsonNode evaluate(String expression, Object... arguments) throws IOException, InterruptedException {
        return post("/execute/sync", Map.of("script", "return " + expression, "args", arguments));
    }

    /// The text of every match that the reader can see.
    List<String> texts(String selector) throws IOException, InterruptedException {
        return evaluate(
                        "[...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility())"
                                + ".map(e => e.textContent)",
                        selector)
                .valueStream()
                .map(JsonNode::asText)
                .toList();
    }

    /// @param scheme `light` or `dark`
    void prefer(String scheme) throws IOException, InterruptedException {
        Map<String, String> feature = Map.of("name", "prefers-color-scheme", "value", scheme);
        emulate("setEmulatedMedia", Map.of("features", List.of(feature)));
    }

    void allowScripts(boolean allowed) throws IOException, InterruptedException {
        emulate("setScriptExecutionDisabled", Map.of("value", !allowed));
    }

    /// Throws unless a match turns up.
    void await(String selector) throws IOException, InterruptedException {
        element(selector);
    }

    /// Every address that the page has asked for, its own included.
    List<String> requests() throws IOException, InterruptedException {
        List<String> addresses = new ArrayList<>();
        for (JsonNode entry : post("/se/log", Map.of("type", "performance"))) {
            JsonNode event = JSON.readTree(entry.get("message").asText()).get("message");
            if (event.get("method").asText().equals("Network.requestWillBeSent")) {
                addresses.add(event.at("/params/request/url").asText());
            }
        }
        return addresses;
    }

    /// The console: script errors, bad SVG, and whatever the content security policy stopped.
    List<String> complaints() throws IOException, InterruptedException {
        return post("/se/log", Map.of("type", "browser")).findValuesAsText("message");
    }

    @Override
    public void close() throws IOException {
        try {
            send(HttpRequest.newBuilder(URI.create(address)).DELETE());
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        } finally {
            stop();
        }
    }

    private void stop() {
        driver.descendants().forEach(ProcessHandle::destroy);
        driver.destroy();
        http.close();
    }

    private static String port(BufferedReader output) throws IOException {
        for (String line = output.readLine(); line != null; line = output.readLine()) {
            Matcher started = Pattern.compile("successfully on port (\\d+)").matcher(line);
            if (started.find()) {
                return started.group(1);
            }
        }
        throw new IOException("chromedriver did not start");
    }

    private static Map<String, ?> capabilities(Path profile) {
        List<String> flags = new ArrayList<>(List.of(
                "--headless",
                "--window-size=1200,900",
                "--disable-gpu",
                "--disable-quic",
                "--disable-dev-shm-usage",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--no-first-run",
                "--host-resolver-rules=MAP * ~NOTFOUND",
                "--user-data-dir=" + profile));
        if (Program.ROOT) {
            // Chromium does not start as root otherwise.
            flags.add("--no-sandbox");
        }
        Map<String, ?> wanted = Map.of(
                "timeouts",
                Map.of("implicit", 60_000),
                "goog:chromeOptions",
                Map.of("args", flags),
                "goog:loggingPrefs",
                Map.of("performance", "ALL", "browser", "ALL"));
        return Map.of("capabilities", Map.of("alwaysMatch", wanted));
    }

    private void emulate(String command, Map<String, ?> parameters) throws IOException, InterruptedException {
        post("/goog/cdp/execute", Map.of("cmd", "Emulation." + command, "params", parameters));
    }

    private String element(String selector) throws IOException, InterruptedException {
        JsonNode found = post("/element", Map.of("using", "css selector", "value", selector));
        return "/element/" + found.elements().next().asText();
    }

    private JsonNode post(String path, Map<String, ?> body) throws IOException, InterruptedException {
        return send(HttpRequest.newBuilder(URI.create(address + path))
                .POST(HttpRequest.BodyPublishers.ofString(JSON.writeValueAsString(body))));
    }

    private JsonNode send(HttpRequest.Builder request) throws IOException, InterruptedException {
        HttpResponse<String> response =
                http.send(request.timeout(Duration.ofMinutes(3)).build(), HttpResponse.BodyHandlers.ofString());
        if (response.statusCode() != 200) {
            throw new IOException(response.body());
        }
        return JSON.readTree(response.body()).get("value");
    }
}
