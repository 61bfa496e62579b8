package dev.pgfrag.cli.shell;

import dev.pgfrag.cli.command.Command;
import dev.pgfrag.cli.option.Context;
import dev.pgfrag.cli.output.ExitCode;
import dev.pgfrag.cli.output.Style;
import dev.pgfrag.cli.words.Units;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/// Runs lines, from a terminal or from a script, on one [Workspace].
record Shell(Workspace workspace, boolean interactive) {
    /// Ends with the worst code of the commands. Stops at `exit`, and when the thread is interrupted.
    ExitCode run(List<String> lines, Context context) {
        ExitCode worst = ExitCode.OK;
        for (String line : lines) {
            if (workspace.hasEnded() || Thread.currentThread().isInterrupted()) {
                break;
            }
            worst = worst.worse(run(line, context));
        }
        return worst;
    }

    private ExitCode run(String line, Context context) {
        SplitLine words =
                SplitLine.split(Verbs.fromPsql(line), context.environment().getOrDefault("HOME", ""));
        if (words.problem() != null) {
            context.complain(words.problem());
            return ExitCode.FAILED;
        }
        List<String> texts = Verbs.withoutProgramName(words.texts());
        if (texts.isEmpty()) {
            return ExitCode.OK;
        }
        String name = texts.getFirst();
        Optional<Command> command = Verbs.named(name);
        if (command.isEmpty()) {
            context.complain(Verbs.unknown(name));
            return ExitCode.FAILED;
        }
        ExitCode exit = command.get().run(texts.subList(1, texts.size()), context);
        Optional<Duration> age = workspace.endCommand();
        if (exit == ExitCode.FAILED) {
            recover(name);
        } else if (interactive && age.isPresent()) {
            context.err().line(Style.DIM, "(kept from " + Units.time(age.get()) + " ago; 'refresh' reads again)");
            context.err().flush();
        }
        return exit;
    }

    private void recover(String failed) {
        if (!interactive && (failed.equals("open") || failed.equals("connect"))) {
            // As in psql: the rest of a script must not pass the old target off as the new one.
            workspace.close();
        } else {
            // The cause may be a file that has been replaced.
            workspace.relist();
        }
    }
}
