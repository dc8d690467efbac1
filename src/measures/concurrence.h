/* Which labels occur together, for the few that a picture can show. */
#ifndef MLB_MEASURES_CONCURRENCE_H
#define MLB_MEASURES_CONCURRENCE_H

#include "core/table.h"
#include "data/dataset.h"
#include "measures/imbalance.h"

/* Adds the table "concurrence". With up to 16 labels it has every pair that occurs. With more, it
 * pairs the 8 minority labels whose rows have the most SCUMBLE with the 8 labels that they meet
 * most. */
mlb_status mlb_report_concurrence(mlb_report_builder *report, const mlb_dataset *data,
                                  const mlb_imbalance *imbalance);

#endif
