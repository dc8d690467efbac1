#include "validation/stage_warnings.h"

#include "core/memory.h"

static void collect(void *user, const char *message)
{
    mlb_stage_warnings *self = user;
    mlb_string *lines = self->pipeline ? &self->fresh[self->pipeline->fitting] : &self->early;
    if (self->status == MLB_OK)
        self->status = mlb_string_format(lines, self->context, "%s\n", message);
}

mlb_status mlb_stage_warnings_begin(mlb_stage_warnings *self, mlb_context *context,
                                    int32_t pipelines)
{
    *self = (mlb_stage_warnings){.context = context,
                                 .on_warning = context->on_warning,
                                 .warning_user = context->warning_user};
    MLB_CHECK(MLB_ALLOCATE(context, self->lines, pipelines));
    mlb_context_on_warning(context, collect, self);
    return MLB_OK;
}

static void append(mlb_stage_warnings *self, const mlb_string *lines, mlb_string *out)
{
    if (self->status == MLB_OK && lines->bytes)
        self->status = mlb_string_format(out, self->context, "%s", lines->bytes);
}

mlb_status mlb_stage_warnings_record(mlb_stage_warnings *self, int32_t pipeline)
{
    mlb_string all = {0};
    append(self, &self->early, &all);
    for (mlb_stage stage = 0; stage < MLB_STAGE_COUNT; stage++) {
        if (stage >= self->pipeline->first_refitted) {
            free(self->kept[stage].bytes);
            self->kept[stage] = self->fresh[stage];
            self->fresh[stage] = (mlb_string){0};
        }
        append(self, &self->kept[stage], &all);
    }
    free(self->lines[pipeline]); /* if the trial is being run again */
    self->lines[pipeline] = all.bytes;
    return self->status;
}

void mlb_stage_warnings_end(mlb_stage_warnings *self)
{
    mlb_context_on_warning(self->context, self->on_warning, self->warning_user);
    free(self->lines);
    free(self->early.bytes);
    for (mlb_stage stage = 0; stage < MLB_STAGE_COUNT; stage++) {
        free(self->kept[stage].bytes);
        free(self->fresh[stage].bytes);
    }
}
