#include "report/sections.h"

/* More pairs than this are left to pairs.csv. */
enum { MOST_PAIRS_SHOWN = 200 };

void add_ranks(page *self, const mlb_report *report)
{
    if (!mlb_report_table(report, "ranking"))
        return;
    add_heading(self, 2, "Ranks over the data sets");
    add_figure(self, "critical-difference",
               "Mean ranks, of the best 20 at most; 1 is the best. A thick line joins those that "
               "Nemenyi's test cannot tell apart at 0.05.",
               (figure){draw_critical_difference, report});
    add_rows(self, "Whether they differ at all", all_rows(report, "tests"), NULL, FOR_PAPER);
    add_rows(self, "Mean ranks", all_rows(report, "mean_ranks"), NULL, FOR_PAPER);
    if (mlb_table_rows(mlb_report_table(report, "pairs")) <= MOST_PAIRS_SHOWN)
        add_rows(self, "Pairs by aligned ranks; judge by p_holm", all_rows(report, "pairs"), NULL,
                 FOR_PAPER);
}
