package dev.pgfrag.cli;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.cli.command.CheckCommand;
import dev.pgfrag.cli.command.Commands;
import dev.pgfrag.cli.command.Context;
import dev.pgfrag.cli.command.ExitCode;
import dev.pgfrag.cli.command.Subcommand;
import dev.pgfrag.cli.words.Notes;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.file.Segments;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/// Runs one command line. Every way out, usage errors and bugs included, ends here in one of our own exit codes.
public final class Cli {
    private Cli() {}

    public static ExitCode run(List<String> arguments, Context context) {
        // Only here can -h be taken for help: behind a command it is the host.
        if (!arguments.isEmpty() && (arguments.getFirst().equals("help") || arguments.equals(List.of("-h")))) {
            return run(
                    Commands::buildAll,
                    arguments.size() == 1 ? List.of("--help") : List.of(arguments.get(1), "--help"),
                    context);
        }
        // Building a command reflects over all its options, so only the one that runs is built.
        if (!arguments.isEmpty() && Commands.NAMES.contains(arguments.getFirst())) {
            return run(() -> Commands.build(arguments.getFirst()), arguments.subList(1, arguments.size()), context);
        }
        return run(Commands::buildAll, arguments, context);
    }

    /// Runs one command, with the arguments that follow its name.
    public static ExitCode run(Supplier<CommandLine> command, List<String> arguments, Context context) {
        try {
            return dispatch(command.get(), arguments, context);
        } catch (ParameterException e) {
            fail(UsageError.explain(e), arguments, context);
        } catch (UncheckedIOException e) {
            fail(describe(requireNonNull(e.getCause())), arguments, context);
        } catch (IOException e) {
            fail(describe(e), arguments, context);
        } catch (OutOfMemoryError _) {
            fail("out of memory; allow more with PGFRAG_JAVA_OPTS=-Xmx2g", arguments, context);
        } catch (InternalError _) {
            fail(ReadException.cause(Segments.shrank()), arguments, context);
        } catch (RuntimeException | Error e) {
            fail("internal error, please report it: " + e, arguments, context);
        } finally {
            context.out().flush();
        }
        return ExitCode.FAILED;
    }

    private static ExitCode dispatch(CommandLine line, List<String> arguments, Context context) throws IOException {
        PasswordGuard.check(arguments);
        ParseResult parsed = line.parseArgs(arguments.toArray(new String[0]));
        while (parsed.hasSubcommand() && !parsed.isUsageHelpRequested()) {
            parsed = parsed.subcommand();
        }
        CommandLine chosen = parsed.commandSpec().commandLine();
        if (parsed.isUsageHelpRequested()) {
            Commands.printUsage(chosen, context.out());
            return ExitCode.OK;
        }
        return chosen.<Subcommand>getCommand().run(context);
    }

    private static void fail(String message, List<String> arguments, Context context) {
        CheckCommand.announceFailure(arguments, message, context);
        context.complain(message);
    }

    private static String describe(IOException failure) {
        return Thread.currentThread().isInterrupted() ? "cancelled" : Notes.text(failure);
    }
}
