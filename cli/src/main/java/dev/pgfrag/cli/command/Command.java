package dev.pgfrag.cli.command;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.cli.option.Context;
import dev.pgfrag.cli.output.ExitCode;
import dev.pgfrag.cli.syntax.HelpText;
import dev.pgfrag.cli.syntax.LineParser;
import dev.pgfrag.cli.syntax.Topic;
import dev.pgfrag.cli.syntax.UsageException;
import dev.pgfrag.cli.words.Notes;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.connection.Secrets;
import dev.pgfrag.storage.file.Segments;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/// A command by its name. Only the one that runs is built, and anew each time, since it keeps its arguments' values.
///
/// @param title as help shows it, such as `pgfrag advise`
public record Command(String title, Supplier<Subcommand> definition) {
    /// Those that the command line and the shell share.
    public static final List<Command> REPORTING = List.of(
            new Command("pgfrag advise", AdviseCommand::new),
            new Command("pgfrag plan", PlanCommand::new),
            new Command("pgfrag explain", ExplainCommand::new),
            new Command("pgfrag inspect", InspectCommand::new),
            new Command("pgfrag scan", ScanCommand::new),
            new Command("pgfrag cache", CacheCommand::new),
            new Command("pgfrag check", CheckCommand::new),
            new Command("pgfrag history", HistoryCommand::new),
            new Command("pgfrag map", MapCommand::new),
            new Command("pgfrag page", PageCommand::new));

    public static Optional<Command> named(String name, List<Command> commands) {
        return commands.stream().filter(command -> command.name().equals(name)).findFirst();
    }

    public String name() {
        return title.substring(title.lastIndexOf(' ') + 1);
    }

    public Topic topic() {
        return definition.get().topic(title);
    }

    /// Every way out, usage errors and bugs included, ends here in one of our own exit codes.
    ///
    /// @param words those that follow the command's name
    public ExitCode run(List<String> words, Context context) {
        String failure;
        try {
            return dispatch(words, context);
        } catch (UsageException e) {
            failure = Secrets.hide(String.valueOf(e.getMessage())) + "; see '" + title + " --help'";
        } catch (UncheckedIOException e) {
            failure = describe(requireNonNull(e.getCause()));
        } catch (IOException e) {
            failure = describe(e);
        } catch (OutOfMemoryError _) {
            failure = Notes.outOfMemory();
        } catch (InternalError _) {
            failure = ReadException.cause(Segments.shrank());
        } catch (RuntimeException | Error e) {
            failure = "internal error, please report it: " + e;
        } finally {
            context.out().flush();
        }
        CheckCommand.announceFailure(words, failure, context);
        context.complain(failure);
        return ExitCode.FAILED;
    }

    private ExitCode dispatch(List<String> typed, Context context) throws IOException {
        Subcommand command = definition.get();
        Topic topic = command.topic(title);
        List<String> words = command.rewrite(typed);
        PasswordGuard.check(words);
        if (LineParser.parse(words, topic)) {
            HelpText.print(topic, context.out());
            return ExitCode.OK;
        }
        return command.run(context);
    }

    private static String describe(IOException failure) {
        return Thread.currentThread().isInterrupted() ? "cancelled" : Notes.text(failure);
    }
}
