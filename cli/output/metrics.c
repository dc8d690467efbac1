#include "output/metrics.h"

#include "output/table.h"

void print_metrics(const mlb_report *report, bool folded)
{
    const mlb_table *metrics = mlb_report_table(report, "metrics");
    const mlb_table *absent = mlb_report_table(report, "absent");
    print_records(&metrics, NULL, 1);
    putchar('\n');
    print_table(mlb_report_table(report, "per_label"));
    printf("\nWith no true and no predicted positives (--absent-score %s): %.0f labels%s, %.0f "
           "rows.\n",
           text_at(absent, 0, "score"), number_at(absent, 0, "labels"),
           folded ? " in some fold" : "", number_at(absent, 0, "rows"));
}

json_t *json_with_metrics(json_t *object, const mlb_report *report)
{
    object = json_with(object, "metrics", json_record(report, "metrics"));
    object = json_with(object, "per_label", json_rows(report, "per_label"));
    return json_with(object, "absent", json_record(report, "absent"));
}
