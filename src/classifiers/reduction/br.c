/* Binary relevance: one model per label. */
#include "classifiers/reduction/base_models.h"
#include "core/memory.h"
#include "learners/calibration_cv.h"

/* A row with one parent has its features. False if resampling left an original without such a row.
 */
static bool find_stand_ins(const mlb_course *course, int32_t *stand_in)
{
    int32_t found = 0;
    for (int32_t row = 0; row < course->originals; row++)
        stand_in[row] = -1;
    for (int32_t row = 0; row < course->parents->count; row++) {
        int32_t parent = mlb_group_members(course->parents, row)[0];
        if (mlb_group_size(course->parents, row) == 1 && stand_in[parent] < 0) {
            stand_in[parent] = row;
            found++;
        }
    }
    return found == course->originals;
}

/* The learner scores the resampled rows, and each original takes its stand-in's scores. */
static mlb_status fit_resampled(mlb_committee *self, mlb_context *context,
                                const mlb_arguments *arguments, mlb_course course,
                                mlb_held_out *held_out)
{
    int64_t labels = self->labels;
    mlb_status status = MLB_OK;
    int32_t *stand_in = NULL;
    MLB_TRY(MLB_ALLOCATE(context, stand_in, course.originals));
    held_out->filled = find_stand_ins(&course, stand_in);
    if (held_out->filled)
        MLB_TRY(MLB_ALLOCATE(context, course.held_out, course.data->labels.rows * labels));
    MLB_TRY(mlb_committee_fit(self, context, arguments, &course));
    for (int32_t row = 0; held_out->filled && row < course.originals; row++)
        MLB_COPY(held_out->scores + row * labels, course.held_out + stand_in[row] * labels, labels);
cleanup:
    free(stand_in);
    free(course.held_out);
    return status;
}

static mlb_status fit(void *state, mlb_context *context, const mlb_arguments *arguments,
                      const mlb_training *training)
{
    mlb_committee *self = state;
    int32_t labels = training->data->labels.count;
    MLB_CHECK(mlb_committee_begin(self, context, arguments, labels, 1, labels));
    mlb_course course = mlb_committee_course(self, training);
    if (training->held_out &&
        mlb_can_hold_out(&mlb_arguments_get(arguments, "base")->spec->arguments, &course)) {
        if (course.parents)
            return fit_resampled(self, context, arguments, course, training->held_out);
        course.held_out = training->held_out->scores;
        training->held_out->filled = true;
    }
    return mlb_committee_fit(self, context, arguments, &course);
}

static mlb_status transfer(void *state, mlb_archive *archive, const mlb_stored *stored)
{
    return mlb_committee_transfer(
        state, archive, stored,
        (mlb_committee_shape){1, stored->schema->counts[MLB_LABEL], .chained = false});
}

static const mlb_parameter parameters[] = {MLB_BASE_PARAMETER, {0}};

const mlb_classifier mlb_br = {
    .descriptor =
        {.name = "br",
         .kind = MLB_CLASSIFIER,
         .summary = "binary relevance: one model per label",
         .citation =
             "Boutell, Luo, Shen and Brown (2004), Learning multi-label scene classification",
         .parameters = parameters},
    .state_size = sizeof(mlb_committee),
    .fit = fit,
    .score = mlb_committee_score,
    .transfer = transfer,
    .clear = mlb_committee_clear,
};
