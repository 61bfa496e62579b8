package dev.pgfrag.cli.words;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.pgfrag.advisor.Unseen;
import dev.pgfrag.storage.ServerVersion;
import dev.pgfrag.storage.connection.LoginNote;
import dev.pgfrag.storage.selection.IndexNote;
import dev.pgfrag.storage.selection.Selection;
import dev.pgfrag.storage.server.ServerNote;
import dev.pgfrag.storage.source.Gaps;
import dev.pgfrag.storage.source.Requirement;
import dev.pgfrag.storage.source.RowsNote;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/// Words the notes about listings, routes and logins.
final class ServerWords {
    private static final int MOST_CAUSES = 3;

    private ServerWords() {}

    static String text(IndexNote note) {
        return switch (note) {
            case IndexNote.NoMatch(var scope) -> "no " + subject(scope) + " matches this pattern";
            case IndexNote.NoSuchMethod _ ->
                "no index has this access method; the built-in ones are btree, gin, gist, spgist, hash and brin";
            case IndexNote.CatalogsLeftOut(long bytes) ->
                "the system catalogs were left out; their indexes take " + Units.size(bytes)
                        + ", and --system includes them";
            case IndexNote.Temporary _ -> "a temporary index, which only its own connection can read";
            case IndexNote.Distributed _ ->
                "Citus keeps the table's rows in shards, and this index shows neither their size nor their scans";
            case IndexNote.Hypertable _ ->
                "TimescaleDB keeps the table's rows in chunks, whose own indexes -t with the table's name selects";
            case IndexNote.HalfDroppedDatabase _ -> "an interrupted DROP DATABASE left it unusable";
            case IndexNote.NoPages(var route, var way) ->
                "this needs the index's pages, which the " + route + " route does not give"
                        + (way == null ? "" : "; " + Notes.text(way));
            case IndexNote.FileLags(var sign, var connected) ->
                "the file lags behind its server or WAL (" + Notes.text(sign) + "); "
                        + (connected
                                ? "ask again after a CHECKPOINT"
                                : "connect to the server, or read it after a clean shutdown");
        };
    }

    static String text(ServerNote note) {
        return switch (note) {
            case ServerNote.NewerThanKnown(var version) ->
                "PostgreSQL " + version.major() + " is newer than this pgfrag, which goes by the rules of "
                        + ServerVersion.NEWEST.major()
                        + ". It does not read this server's files or time its scans; the routes over SQL still work.";
            case ServerNote.NoConnectionsAllowed _ -> "it does not allow connections; --exclude-database leaves it out";
            case ServerNote.NoConnectPrivilege _ ->
                "the role may not connect to it; grant CONNECT, or leave it out with --exclude-database";
            case ServerNote.UnloggedOnStandby _ -> "unlogged, so a standby does not have its contents";
            case ServerNote.RouteClosed(var via, var needs) -> "--via " + via.word() + " needs " + all(needs);
            case ServerNote.FileAsOfCheckpoint(var standby, var vacuumed) ->
                "The file is as of about the last " + (standby ? "restartpoint" : "checkpoint")
                        + (vacuumed ? ", and may not show the VACUUM that has run since." : ".");
            case ServerNote.UnloggedFile _ -> "No checkpoint writes an unlogged index, so its file may be far behind.";
            case ServerNote.NotBuilt _ -> "it is not fully built, so only --via files can read it safely";
            case ServerNote.RouteChosen _ -> "leave --via out";
            case ServerNote.WaysToPages(var files, var pages) ->
                "--via files "
                        + (files.isEmpty()
                                ? "reads the file although it lags behind the server"
                                : "needs " + all(files))
                        + "; --via pages "
                        + (pages.isEmpty() ? "reads it all through shared buffers" : "needs " + all(pages));
        };
    }

    static String text(Gaps gaps) {
        return switch (gaps.lack()) {
            case NOTHING -> "";
            case FALLBACK ->
                "Only the pages that the server has written to disk can be read. Figures of the others need a CHECKPOINT, or "
                        + all(gaps.forFigures()) + " in database " + gaps.database() + ".";
            case FILES ->
                "Pages were read through shared buffers, since "
                        + (gaps.forFiles().isEmpty()
                                ? "files lag behind the server"
                                : "--via files needs " + all(gaps.forFiles()))
                        + ".";
            case PAGES ->
                "pgstatindex shows neither leaf order nor damage. For those, "
                        + text(new ServerNote.WaysToPages(gaps.forFiles(), gaps.forPages())) + ".";
            case FIGURES -> "Of some indexes, only the size could be measured. " + wayToFigures(gaps);
        };
    }

    static String text(LoginNote note) {
        return switch (note) {
            case LoginNote.CannotConnect(var user, var refusals) ->
                refusals.stream()
                        .map(one -> one.endpoint() + " as user \"" + user + "\": " + Notes.text(one.cause()))
                        .collect(joining("; nor to ", "cannot connect to ", ""));
            case LoginNote.NoPassword _ ->
                "the server wants a password and none was given (use .pgpass, PGPASSWORD or -W)";
            case LoginNote.MisplacedConnectionString(var keyword) ->
                keyword + " looks like a connection string: give that with -d,"
                        + " as key=value pairs or a URI that starts with postgresql://";
            case LoginNote.PasswordFromFile(var file) -> "the password came from " + file;
            case LoginNote.PasswordFileShared(var file) ->
                "password file " + file + " is ignored: it has group or world access (chmod 600 it)";
            case LoginNote.PasswordFileNotPlain(var file) ->
                "password file " + file + " is ignored: it is not a plain file";
        };
    }

    static String text(RowsNote.NeedsSearchPath need) {
        return Notes.text(need.cause()) + "; run "
                + need.functions().stream()
                        .map(function -> "ALTER FUNCTION " + function + " SET search_path FROM CURRENT")
                        .collect(joining(" and "))
                + " in a session in which the function works";
    }

    static String text(Requirement need) {
        return switch (need) {
            case Requirement.Extension(var name) -> "CREATE EXTENSION " + name;
            case Requirement.NewerPgfrag(var major) -> "a newer pgfrag, which knows the files of PostgreSQL " + major;
            case Requirement.Superuser _ -> "a superuser";
            case Requirement.ScanTablesRole(var role) -> "GRANT pg_stat_scan_tables TO " + role;
            case Requirement.Select(var schema, var table, var role) ->
                "GRANT SELECT ON " + (table == null ? "ALL TABLES IN SCHEMA " + schema : table) + " TO " + role;
            case Requirement.SchemaUsage(var schema, var role) -> "GRANT USAGE ON SCHEMA " + schema + " TO " + role;
            case Requirement.DirectoryName(var role) ->
                "a run on the server's host, and GRANT pg_read_all_settings TO " + role
                        + " or PGDATA to find its data directory";
            case Requirement.DirectoryAccess(var directory, var cause) ->
                "a run on the server's host by a user who may read " + directory + " (" + Notes.text(cause) + ")";
            case Requirement.LocalDirectory _ -> "a data directory whose name is a path here";
        };
    }

    /// SELECT is what the rows need. Any other need opens pgstatindex, which is no way to the pages.
    static String text(Unseen unseen) {
        boolean forRows = unseen.needs().stream().anyMatch(Requirement.Select.class::isInstance);
        StringJoiner text = new StringJoiner(" ");
        Map<String, List<String>> byCause = unseen.missed().stream()
                .collect(groupingBy(
                        one -> CaveatWords.text(one.cause()),
                        LinkedHashMap::new,
                        mapping(Unseen.Missed::index, toList())));
        byCause.entrySet().stream()
                .limit(MOST_CAUSES)
                .forEach(cause -> text.add("The rows behind " + Phrases.some(cause.getValue(), name -> name)
                        + " could not be sampled, since " + cause.getKey() + "."));
        List<String> others = byCause.values().stream()
                .skip(MOST_CAUSES)
                .flatMap(List::stream)
                .toList();
        if (!others.isEmpty()) {
            text.add("Nor could those behind " + Phrases.some(others, name -> name)
                    + "; advise -i NAME gives the cause.");
        }
        if (!byCause.isEmpty()) {
            text.add("That leaves a wide range or no forecast.");
        }
        if (forRows) {
            text.add("The grant that would help most is " + all(unseen.needs()) + ".");
        }
        if (unseen.withoutPages() > 0) {
            text.add("This connection gives no access to the pages of " + Phrases.indexes(unseen.withoutPages())
                    + ", so leaf order and damage are unknown.");
        }
        if (!forRows && !unseen.needs().isEmpty()) {
            text.add("To measure at least how full the leaves are: " + all(unseen.needs()) + ".");
        }
        return text.toString();
    }

    private static String all(List<Requirement> needs) {
        return needs.stream().map(ServerWords::text).collect(joining(" and "));
    }

    private static String wayToFigures(Gaps gaps) {
        List<Requirement> needs = gaps.forFigures();
        return "Measured figures need " + (needs.isEmpty() ? "--via pgstatindex" : all(needs)) + " in database "
                + gaps.database() + ".";
    }

    private static String subject(Selection.Scope scope) {
        return switch (scope) {
            case INDEX -> "index";
            case TABLE -> "table with an index";
            case SCHEMA -> "schema with an index";
            case DATABASE -> "database";
        };
    }
}
