#include "io/stream/endings.h"

#include <string.h>

#include "core/text.h"

bool mlb_has_ending(const char *path, const char *ending)
{
    char tail[16] = "";
    size_t length = strlen(path) - (mlb_ends_with(path, ".gz") ? 3 : 0),
           kept = MLB_MIN(length, sizeof tail - 1);
    memcpy(tail, path + length - kept, kept);
    return mlb_ends_with(tail, ending);
}

mlb_ending mlb_ending_of(const char *path)
{
    static const struct {
        const char *text;
        mlb_ending ending;
    } known[] = {{".arff", MLB_ENDING_ARFF},  {".dat", MLB_ENDING_KEEL},
                 {".csv", MLB_ENDING_CSV},    {".tsv", MLB_ENDING_TSV},
                 {".svm", MLB_ENDING_LIBSVM}, {".libsvm", MLB_ENDING_LIBSVM},
                 {".txt", MLB_ENDING_XMC},    {".xmc", MLB_ENDING_XMC}};
    for (int32_t i = 0; i < MLB_COUNT(known); i++)
        if (mlb_has_ending(path, known[i].text))
            return known[i].ending;
    return MLB_ENDING_OTHER;
}
