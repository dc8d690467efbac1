/* Building reports. A failure is remembered and later calls do nothing, so code that fills a
 * report checks once, at mlb_report_finish(). */
#ifndef MLB_CORE_TABLE_H
#define MLB_CORE_TABLE_H

#include "core/context.h"

typedef struct mlb_report_builder {
    mlb_context *context;
    mlb_report *report;
    mlb_status status;
} mlb_report_builder;

mlb_report_builder mlb_report_begin(mlb_context *context);
/* Rows go to the table begun last. Table and column names must be string constants. */
void mlb_report_begin_table(mlb_report_builder *self, const char *name);
/* A table's first row sets its columns; every later row gives the same ones in the same order. */
void mlb_report_begin_row(mlb_report_builder *self);
void mlb_report_text(mlb_report_builder *self, const char *column, const char *text);
void mlb_report_integer(mlb_report_builder *self, const char *column, int64_t value);
/* An integer that is undefined if negative. */
void mlb_report_index(mlb_report_builder *self, const char *column, int64_t value);
void mlb_report_real(mlb_report_builder *self, const char *column, double value);
/* Hands the report over, or frees it if `status` or the builder's own is a failure. */
mlb_status mlb_report_finish(mlb_report_builder *self, mlb_status status, mlb_report **out);

#endif
