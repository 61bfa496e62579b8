package dev.pgfrag.cli;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.cli.command.Commands;
import dev.pgfrag.cli.command.Context;
import dev.pgfrag.cli.command.ExitCode;
import dev.pgfrag.cli.command.Subcommand;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.file.Segments;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/// Runs one command line. Every way out, usage errors and bugs included, ends here in one of our own exit codes.
public final class Cli {
    private Cli() {}

    public static ExitCode run(List<String> arguments, Context context) {
        try {
            return dispatch(arguments, context);
        } catch (ParameterException e) {
            context.complain(UsageError.explain(e));
        } catch (UncheckedIOException e) {
            complain(requireNonNull(e.getCause()), context);
        } catch (IOException e) {
            complain(e, context);
        } catch (OutOfMemoryError _) {
            context.complain("out of memory; allow more with PGFRAG_JAVA_OPTS=-Xmx2g");
        } catch (InternalError _) {
            context.complain(ReadException.cause(Segments.shrank()));
        } catch (RuntimeException | Error e) {
            context.complain("internal error, please report it: " + e);
        } finally {
            context.out().flush();
        }
        return ExitCode.FAILED;
    }

    private static ExitCode dispatch(List<String> arguments, Context context) throws IOException {
        // Building a command reflects over all its options, so only the one that runs is built.
        boolean named = !arguments.isEmpty() && Commands.NAMES.contains(arguments.getFirst());
        CommandLine line = named ? Commands.build(arguments.getFirst()) : Commands.buildAll();
        ParseResult parsed = line.parseArgs(
                arguments.subList(named ? 1 : 0, arguments.size()).toArray(new String[0]));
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

    private static void complain(IOException failure, Context context) {
        context.complain(Thread.currentThread().isInterrupted() ? "cancelled" : ReadException.describe(failure));
    }
}
