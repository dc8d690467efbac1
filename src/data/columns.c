/* A schema as a report. */
#include "data/columns.h"

#include "core/table.h"
#include "data/dataset.h"

mlb_status mlb_schema_report(const mlb_schema *self, mlb_context *context, mlb_report **out)
{
    static const char *const tables[] = {
        [MLB_FEATURE] = "features", [MLB_LABEL] = "labels", [MLB_CARRIED] = "carried"};
    static const char *const uses[] = {[MLB_UNUSED] = "",          [MLB_TEXT_INPUT] = "text",
                                       [MLB_DATE_INPUT] = "dates", [MLB_ROW_WEIGHTS] = "weights",
                                       [MLB_TAG_LIST] = "",        [MLB_SET_ASIDE] = ""};
    mlb_report_builder report = mlb_report_begin(context);
    mlb_report_begin_table(&report, "summary");
    mlb_report_begin_row(&report);
    mlb_report_integer(&report, "named", !self->unnamed);
    for (mlb_role role = MLB_FEATURE; role < MLB_ROLE_COUNT; role++) {
        mlb_report_begin_table(&report, tables[role]);
        for (int32_t place = 0; place < self->counts[role]; place++) {
            mlb_report_begin_row(&report);
            const mlb_column *column = mlb_schema_column(self, role, place);
            mlb_report_text(&report, "name", column->name);
            if (role == MLB_CARRIED)
                mlb_report_text(&report, "use", uses[column->use]);
        }
    }
    mlb_report_begin_table(&report, "values");
    for (int32_t feature = 0; feature < self->counts[MLB_FEATURE]; feature++) {
        const mlb_names *values = &mlb_schema_column(self, MLB_FEATURE, feature)->values;
        for (int32_t v = 0; v < values->count; v++) {
            mlb_report_begin_row(&report);
            mlb_report_integer(&report, "feature", feature);
            mlb_report_text(&report, "value", values->items[v]);
        }
    }
    return mlb_report_finish(&report, MLB_OK, out);
}

mlb_status mlb_dataset_columns(const mlb_dataset *self, mlb_context *context, mlb_report **out)
{
    MLB_CLEAR_OUTPUT(out);
    MLB_REQUIRE(context, self && out);
    return mlb_schema_report(self->schema, context, out);
}
