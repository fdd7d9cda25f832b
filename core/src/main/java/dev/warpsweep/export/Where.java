package dev.warpsweep.export;

import dev.warpsweep.BadInputException;
import dev.warpsweep.Spelling;
import dev.warpsweep.results.ResultRow;
import dev.warpsweep.results.ResultTables;
import dev.warpsweep.results.Results;
import dev.warpsweep.workload.ElementType;
import dev.warpsweep.workload.expr.Expression;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Picks rows of results by an {@link Expression} over their columns. */
public final class Where {
  private Where() {}

  public static List<ResultRow> select(Results results, String condition) {
    if (condition.isBlank()) {
      return results.rows();
    }
    try {
      Expression expression = new Expression(condition, ElementType::bytesOf);
      Map<String, Function<ResultRow, @Nullable Object>> columns = new LinkedHashMap<>();
      ResultTables.results(results)
          .entries()
          .forEach(entry -> columns.put(entry.field().name(), entry.value()));
      for (String name : expression.names()) {
        if (!columns.containsKey(name)) {
          throw new BadInputException(
              Spelling.unknown("column", name, columns.keySet())
                  + " Text goes in quotes: arch == 'h100'");
        }
      }
      columns.keySet().retainAll(expression.names());
      List<ResultRow> rows =
          results.rows().stream().filter(row -> holds(expression, columns, row)).toList();
      if (rows.isEmpty()) {
        throw new BadInputException(
            "'" + condition + "' holds for none of the " + results.rows().size() + " rows");
      }
      return rows;
    } catch (BadInputException e) {
      throw new BadInputException("--where: " + e.getMessage(), e);
    }
  }

  /** As in SQL, a row is left out if the answer depends on a value that it lacks. */
  private static boolean holds(
      Expression expression,
      Map<String, Function<ResultRow, @Nullable Object>> columns,
      ResultRow row) {
    Map<String, Object> values = new HashMap<>();
    columns.forEach(
        (name, column) ->
            Optional.ofNullable(column.apply(row)).ifPresent(value -> values.put(name, value)));
    try {
      return expression.holds(values);
    } catch (BadInputException e) {
      if (values.size() == columns.size()) {
        throw e;
      }
      return false;
    }
  }
}
