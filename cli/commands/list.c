#include "flags.h"
#include "output/json.h"
#include "output/table.h"

static void print_everything(const mlb_report *catalog)
{
    const mlb_table *algorithms = mlb_report_table(catalog, "algorithms");
    const mlb_table *metrics = mlb_report_table(catalog, "metrics");
    const printed_column algorithm_columns[] = {{algorithms, "name", "algorithm"},
                                                {algorithms, "kind", NULL},
                                                {algorithms, "summary", NULL}};
    const printed_column metric_columns[] = {{metrics, "name", "metric"},
                                             {metrics, "better", NULL}};
    print_columns(algorithm_columns, 3, 0, mlb_table_rows(algorithms));
    putchar('\n');
    print_columns(metric_columns, 2, 0, mlb_table_rows(metrics));
    puts("\n'manylabel list NAME' shows an algorithm's parameters and source.");
}

static void print_algorithm(const mlb_report *catalog)
{
    const mlb_table *algorithm = mlb_report_table(catalog, "algorithms");
    const mlb_table *parameters = mlb_report_table(catalog, "parameters");
    printf("%s (%s): %s\n%s\n", text_at(algorithm, 0, "name"), text_at(algorithm, 0, "kind"),
           text_at(algorithm, 0, "summary"), text_at(algorithm, 0, "citation"));
    for (int64_t row = 0; row < mlb_table_rows(parameters); row++) {
        const char *default_value = text_at(parameters, row, "default");
        printf("\n  %s%s%s\n      %s\n      allowed: %s\n", text_at(parameters, row, "name"),
               *default_value ? "=" : "", default_value, text_at(parameters, row, "help"),
               text_at(parameters, row, "allowed"));
    }
}

static mlb_status run(invocation *call)
{
    mlb_status status = MLB_OK;
    mlb_report *catalog = NULL;
    const char *name = call->operands[0];
    TRY(mlb_catalog(call->context, name, &catalog));
    if (flag_value(call, "json"))
        TRY(print_json(call, json_with_tables(json_object(), catalog,
                                              LIST("algorithms", "parameters", "metrics"))));
    else if (name)
        print_algorithm(catalog);
    else
        print_everything(catalog);
cleanup:
    mlb_report_free(catalog);
    return status;
}

const command list_command = {
    .name = "list",
    .usage = "[NAME]",
    .summary = "Show the algorithms and metrics, or one algorithm's parameters",
    .most_operands = 1,
    .run = run,
};
