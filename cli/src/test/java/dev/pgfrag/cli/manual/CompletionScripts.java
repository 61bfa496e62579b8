package dev.pgfrag.cli.manual;

import static java.util.stream.Collectors.joining;

import dev.pgfrag.cli.syntax.Argument;
import dev.pgfrag.cli.syntax.Topic;
import java.util.List;
import java.util.stream.Stream;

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
                root.subtopics().stream().map(topic -> topic.name() + " ").collect(joining()) + longNames(root),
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
                                .map(topic -> "  " + quoted(topic.name() + ":" + topic.summary()))
                                .collect(joining("\n")),
                        zshArguments(root),
                        root.subtopics().stream()
                                .map(topic -> "  " + topic.name() + ")\n    _arguments -s -S \\\n" + zshArguments(topic)
                                        + " \\\n      '*:path:_files' ;;")
                                .collect(joining("\n")));
    }

    private static String bashCase(Topic topic) {
        StringBuilder script = new StringBuilder("      " + topic.name() + ")\n        case $before in\n");
        List<Argument<?>> valued =
                topic.options().stream().filter(Argument::takesValue).toList();
        for (Argument<?> option : valued) {
            if (!option.choices().isEmpty()) {
                script.append("          " + String.join(" | ", option.names()) + ") words='"
                        + String.join(" ", option.choices()) + "' ;;\n");
            }
        }
        String free = valued.stream()
                .filter(option -> option.choices().isEmpty() && !option.takesPath())
                .flatMap(option -> option.names().stream())
                .collect(joining(" | "));
        return script + (free.isEmpty() ? "" : "          " + free + ") return ;;\n")
                + "          *) [[ $word == -* ]] && words='" + longNames(topic) + "' ;;\n"
                + "        esac ;;";
    }

    private static String longNames(Topic topic) {
        return topic.options().stream().map(Argument::name).collect(joining(" "));
    }

    private static String zshArguments(Topic topic) {
        return topic.options().stream()
                .flatMap(CompletionScripts::zshSpecifications)
                .map(specification -> "      " + quoted(specification))
                .collect(joining(" \\\n"));
    }

    private static Stream<String> zshSpecifications(Argument<?> option) {
        String text = "[" + option.help().replaceAll("[\\\\\\[\\]]", "\\\\$0") + "]";
        String repeat = option.takesMany() ? "*" : "";
        if (!option.takesValue()) {
            return option.names().stream().map(name -> name + text);
        }
        String action = option.takesPath()
                ? "_files"
                : option.choices().isEmpty() ? " " : "(" + String.join(" ", option.choices()) + ")";
        String value = ":" + option.label().replace(":", "\\:") + ":" + action;
        return option.names().stream().map(name -> repeat + name + (name.startsWith("--") ? "=" : "+") + text + value);
    }

    private static String quoted(String text) {
        return "'" + text.replace("'", "'\\''") + "'";
    }
}
