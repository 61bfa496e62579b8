package dev.pgfrag.cli.file.explain;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.pgfrag.advisor.explain.QueryScan.Condition;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Reads which columns a plan's conditions are on, and drops what it compares them with. The server puts each operator
/// in parentheses with its operands, and quotes every name that is not in lower case.
final class PlanConditions {
    private static final String QUOTED = "(?:\"[^\"]*+\")++";
    private static final String NAME = "(?:" + QUOTED + "|\\b(?!true\\b|false\\b)[a-z_][a-z0-9_$]*+)";

    /// With the type's name, which may be of several words.
    private static final String CAST = "::(?:" + NAME + "\\.)?+" + NAME + "(?:\\([\\d,]++\\)| [a-z]++|\\[])*+";

    private static final Pattern VALUE_OR_NAME = Pattern.compile("((?:'[^']*+')++)|(" + CAST + ")|" + QUOTED);
    private static final Pattern TOKEN = Pattern.compile(QUOTED + "|[()]| (?:AND|OR|IS|[-+*/<>=~!@#%^&|?]++) ");
    private static final Pattern ANY_NAME = Pattern.compile(NAME);
    private static final Pattern COLUMN =
            Pattern.compile("(?:(?<table>" + NAME + ")\\.)?+(?<column>" + NAME + ")(?![(.\\w])");
    private static final Pattern ARRAY = Pattern.compile("ANY \\(+'(\\d{1,9})'.*");
    private static final Pattern SUBPLAN = Pattern.compile(QUOTED + "|(\\$\\d++|(?:InitPlan|SubPlan) \\w++)");
    private static final Set<String> RANGES = Set.of("<", "<=", ">", ">=", "~<~", "~<=~", "~>~", "~>=~");

    /// Deeper conditions are not taken apart, which keeps the work in proportion to their length.
    private static final int MOST_DEPTH = 8;

    private PlanConditions() {}

    /// @param alias that of the scan's table, which a verbose plan puts before its columns
    static List<Condition> parse(@Nullable String text, @Nullable String alias) {
        if (text == null) {
            return List.of();
        }
        String all = bare(masked(text));
        List<Condition> conditions = new ArrayList<>();
        int from = 0;
        for (MatchResult operator : operators(all)) {
            if (operator.group().equals(" AND ")) {
                conditions.add(condition(bare(all.substring(from, operator.start())), alias));
                from = operator.end();
            }
        }
        conditions.add(condition(bare(all.substring(from)), alias));
        return List.copyOf(conditions);
    }

    static Set<String> names(String text) {
        return ANY_NAME.matcher(masked(text))
                .results()
                .map(name -> requireNonNull(TextPlans.unquoted(name.group())))
                .collect(toUnmodifiableSet());
    }

    /// The subplans that it names, and before PostgreSQL 17 the parameters that InitPlans set.
    static Stream<String> subplans(String text) {
        return SUBPLAN.matcher(masked(text)).results().flatMap(found -> Stream.ofNullable(found.group(1)));
    }

    /// Whether each parenthesis and quote is closed.
    static boolean isWhole(String text) {
        String plain = masked(text).replaceAll(QUOTED, "");
        return plain.chars().map(c -> c == '(' ? 1 : c == ')' ? -1 : 0).sum() == 0 && !endsInLiteral(text);
    }

    static boolean endsInLiteral(String text) {
        return VALUE_OR_NAME.matcher(text).replaceAll("").contains("'");
    }

    /// Each literal gives way to the number of its elements, and each cast to a mark. The cast of a `varchar` to
    /// `text` keeps no index from serving it.
    private static String masked(String text) {
        return VALUE_OR_NAME.matcher(text).replaceAll(found -> {
            if (found.group(1) != null) {
                return "'" + (1 + found.group().chars().filter(c -> c == ',').count()) + "'";
            }
            return found.group(2) == null
                    ? Matcher.quoteReplacement(found.group())
                    : found.group().equals("::text") ? "" : "::";
        });
    }

    private static Condition condition(String text, @Nullable String alias) {
        List<MatchResult> operators = operators(text);
        if (operators.isEmpty()) {
            String flag = column(text.replaceFirst("^NOT ", ""), alias);
            return new Condition(names(text), flag, flag == null ? Condition.Test.OTHER : Condition.Test.EQUALITY, 1);
        }
        String left = text.substring(0, operators.getFirst().start());
        String operator = operators.getFirst().group().strip();
        String right = text.substring(operators.getFirst().end());
        Condition.Test test = operator.equals("=") || (operator.equals("IS") && right.matches("NULL|TRUE|FALSE"))
                ? Condition.Test.EQUALITY
                : RANGES.contains(operator) ? Condition.Test.RANGE : Condition.Test.OTHER;
        String column = null;
        if (test != Condition.Test.OTHER || operator.equals("<>") || operator.equals("IS")) {
            column = !hasColumn(right, alias)
                    ? column(left, alias)
                    : hasColumn(left, alias) ? null : column(right, alias);
        }
        Matcher array = ARRAY.matcher(right);
        Integer values = array.matches() ? Integer.valueOf(array.group(1)) : null;
        return new Condition(names(left), column, test, right.startsWith("ANY ") ? values : Integer.valueOf(1));
    }

    /// Null unless the operand is a column of the scan's table, and nothing else.
    private static @Nullable String column(String operand, @Nullable String alias) {
        Matcher found = COLUMN.matcher(bare(operand));
        return found.matches() && isOwn(found, alias) ? TextPlans.unquoted(found.group("column")) : null;
    }

    private static boolean hasColumn(String operand, @Nullable String alias) {
        String withoutSubplans = operand.replaceAll("(?:hashed )?(?:InitPlan|SubPlan) \\w++(?:\\)\\.col\\d++)?", "");
        return COLUMN.matcher(withoutSubplans).results().anyMatch(found -> isOwn(found, alias));
    }

    private static boolean isOwn(MatchResult column, @Nullable String alias) {
        String table = TextPlans.unquoted(column.group("table"));
        return table == null || table.equals(requireNonNullElse(alias, ""));
    }

    /// Those outside all parentheses.
    private static List<MatchResult> operators(String text) {
        List<MatchResult> operators = new ArrayList<>();
        int depth = 0;
        for (Matcher token = TOKEN.matcher(text); token.find(); ) {
            depth += nesting(token.group());
            if (depth == 0 && token.group().startsWith(" ")) {
                operators.add(token.toMatchResult());
            }
        }
        return operators;
    }

    /// Without the parentheses around all of it.
    private static String bare(String text) {
        String inner = text.strip();
        for (int n = 0; n < MOST_DEPTH && inner.startsWith("(") && closing(inner) == inner.length(); n++) {
            inner = inner.substring(1, inner.length() - 1);
        }
        return inner;
    }

    /// The place behind the parenthesis that closes the first.
    private static int closing(String text) {
        int depth = 0;
        for (Matcher token = TOKEN.matcher(text); token.find(); ) {
            depth += nesting(token.group());
            if (depth == 0) {
                return token.end();
            }
        }
        return -1;
    }

    private static int nesting(String token) {
        return token.equals("(") ? 1 : token.equals(")") ? -1 : 0;
    }
}
