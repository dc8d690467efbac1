#ifndef MLB_MEASURES_DESCRIBE_H
#define MLB_MEASURES_DESCRIBE_H

#include "core/table.h"

/* Adds the columns of a description's summary to the current row. */
mlb_status mlb_report_measures(mlb_report_builder *report, const mlb_dataset *data);

#endif
