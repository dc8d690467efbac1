#include "io/csv/likely_tags.h"

#include "core/memory.h"

static bool is_named_like_tags(const char *name)
{
    static const char *const stems[] = {"tag",   "label",   "genre", "categor", "class",
                                        "topic", "keyword", "code",  "subject", "term"};
    char lower[64] = "";
    for (size_t i = 0; name[i] && i + 1 < sizeof lower; i++)
        lower[i] = (char)(name[i] >= 'A' && name[i] <= 'Z' ? name[i] - 'A' + 'a' : name[i]);
    bool found = false;
    for (int32_t s = 0; s < MLB_COUNT(stems); s++)
        found |= strstr(lower, stems[s]) != NULL;
    return found;
}

/* 0 for prose, whose stretches between commas are longer than tags are. Under a telling name, they
 * may be tags with spaces between them. */
static double likelihood(const char *name, const mlb_csv_survey *survey)
{
    bool named = is_named_like_tags(name), bracketed = 2 * survey->bracketed > survey->present;
    const double most_words = named ? 5 : 2.5, spaces_alone = 0.01;
    if (survey->items == 0 || survey->label_values == survey->present ||
        (!bracketed && (double)survey->words > most_words * (double)survey->items))
        return 0;
    return 2 * named + (double)(survey->lists + survey->bracketed) / survey->present +
           (survey->words > survey->items) * spaces_alone;
}

const char *mlb_csv_likely_tags(const mlb_csv *table)
{
    const char *best = NULL;
    double highest = 0;
    for (int32_t c = 0; c < table->names.count; c++) {
        double value = likelihood(table->names.items[c], &table->surveys[c]);
        if (value > 0 && value >= highest) {
            best = table->names.items[c];
            highest = value;
        }
    }
    return best;
}
