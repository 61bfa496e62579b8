package dev.pgfrag.cli.html;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pgfrag.cli.output.BuildInfo;
import dev.pgfrag.cli.output.Markup;
import dev.pgfrag.cli.output.Screen;
import dev.pgfrag.cli.words.Units;
import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.function.Consumer;

/// What surrounds every HTML page: its head, its title line and its script.
public final class HtmlFrame {
    private HtmlFrame() {}

    public static void page(String title, String subject, String counts, Screen screen, Consumer<HtmlDocument> contents)
            throws IOException {
        String script = resource("report.js");
        Markup html = new Markup("<!DOCTYPE html>", screen).open("html", "lang", "en");
        head(title + ": " + subject, script, html);
        html.open("body").open("header").element("h1", title);
        Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
        html.open("p.dim")
                .text(subject + " · " + counts + " · ")
                .element("time", Units.moment(now), "datetime", now)
                .text(" · pgfrag " + BuildInfo.current().version())
                .close();
        html.close().open("main");
        contents.accept(new HtmlDocument(html, "h2"));
        html.close().source("script", script).close().close().newline();
    }

    /// The policy lets our own style and script run, and would stop anything that a name smuggled in.
    private static void head(String title, String script, Markup html) throws IOException {
        String style = resource("report.css");
        String policy = "default-src 'none'; img-src data:; style-src " + hash(style) + "; script-src " + hash(script);
        html.open("head")
                .empty("meta", "charset", "utf-8")
                .empty("meta", "name", "viewport", "content", "width=device-width, initial-scale=1")
                .empty("meta", "http-equiv", "Content-Security-Policy", "content", policy)
                .element("title", title)
                // Without an icon of its own, a browser asks the server for one.
                .empty("link", "rel", "icon", "href", "data:,")
                .source("style", style)
                .close()
                .newline();
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = requireNonNull(HtmlFrame.class.getResourceAsStream(name))) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    private static String hash(String source) {
        try {
            byte[] digest = MessageDigest.getInstance("SHA-256").digest(source.getBytes(UTF_8));
            return "'sha256-" + Base64.getEncoder().encodeToString(digest) + "'";
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every Java has SHA-256", e);
        }
    }
}
