package dev.pgfrag.cli.manual;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Model.OptionSpec;

/// Completion for bash and zsh. Neither starts pgfrag, so Tab never waits for Java or reaches a server.
final class CompletionScripts {
    private CompletionScripts() {}

    static String bash(Topic root) {
        return """
                # shellcheck shell=bash
                # Written by scripts/manual from the commands' definitions.

                _pgfrag() {
                  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} words=
                  # bash splits --format=json into three words.
                  if [[ $word == = ]]; then word=; elif [[ $before == = ]]; then before=${COMP_WORDS[COMP_CWORD - 2]}; fi
                  COMPREPLY=()
                  if ((COMP_CWORD == 1)); then
                    words='%s'
                  else
                    case ${COMP_WORDS[1]} in
                %s
                    esac
                  fi
                  if [[ $words ]]; then
                    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
                  else
                    compopt -o default 2>/dev/null
                  fi
                }

                complete -F _pgfrag pgfrag
                """.formatted(
                root.subtopics().stream()
                                .map(topic -> topic.command().name() + " ")
                                .collect(joining())
                        + longNames(root),
                root.subtopics().stream().map(CompletionScripts::bashCase).collect(joining("\n")));
    }

    static String zsh(Topic root) {
        return """
                #compdef pgfrag
                # Written by scripts/manual from the commands' definitions.

                local -a commands=(
                %s
                )

                if ((CURRENT == 2)); then
                  if [[ $PREFIX == -* ]]; then
                    _arguments \\
                %s
                  else
                    _describe command commands
                  fi
                  return
                fi

                shift words
                ((CURRENT--))
                case $words[1] in
                %s
                esac
                """.formatted(
                        root.subtopics().stream()
                                .map(topic -> "  " + quoted(topic.command().name() + ":" + topic.summary()))
                                .collect(joining("\n")),
                        zshArguments(root),
                        root.subtopics().stream()
                                .map(topic -> "  " + topic.command().name() + ")\n    _arguments -s -S \\\n"
                                        + zshArguments(topic) + " \\\n      '*:path:_files' ;;")
                                .collect(joining("\n")));
    }

    private static String bashCase(Topic topic) {
        StringBuilder script = new StringBuilder("      " + topic.command().name() + ")\n        case $before in\n");
        List<OptionSpec> valued =
                topic.options().stream().filter(Argument::takesValue).toList();
        for (OptionSpec option : valued) {
            if (Argument.of(option) == Argument.CHOICE) {
                script.append("          " + String.join(" | ", Topic.names(option)) + ") words='"
                        + String.join(" ", Argument.choices(option)) + "' ;;\n");
            }
        }
        String free = valued.stream()
                .filter(option -> Argument.of(option) != Argument.CHOICE && Argument.of(option) != Argument.PATH)
                .flatMap(option -> Topic.names(option).stream())
                .collect(joining(" | "));
        return script + (free.isEmpty() ? "" : "          " + free + ") return ;;\n")
                + "          *) [[ $word == -* ]] && words='" + longNames(topic) + "' ;;\n"
                + "        esac ;;";
    }

    private static String longNames(Topic topic) {
        return topic.options().stream().map(OptionSpec::longestName).collect(joining(" "));
    }

    private static String zshArguments(Topic topic) {
        return topic.options().stream()
                .flatMap(CompletionScripts::zshSpecifications)
                .map(specification -> "      " + quoted(specification))
                .collect(joining(" \\\n"));
    }

    private static Stream<String> zshSpecifications(OptionSpec option) {
        String text = "[" + Topic.text(option).replaceAll("[\\\\\\[\\]]", "\\\\$0") + "]";
        String repeat = option.isMultiValue() ? "*" : "";
        if (!Argument.takesValue(option)) {
            return Topic.names(option).stream().map(name -> name + text);
        }
        String action = switch (Argument.of(option)) {
            case PATH -> "_files";
            case CHOICE -> "(" + String.join(" ", Argument.choices(option)) + ")";
            default -> " ";
        };
        String value = ":" + option.paramLabel().replace(":", "\\:") + ":" + action;
        return Topic.names(option).stream()
                .map(name -> repeat + name + (name.startsWith("--") ? "=" : "+") + text + value);
    }

    private static String quoted(String text) {
        return "'" + text.replace("'", "'\\''") + "'";
    }
}
