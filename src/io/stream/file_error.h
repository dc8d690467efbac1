#ifndef MLB_IO_STREAM_FILE_ERROR_H
#define MLB_IO_STREAM_FILE_ERROR_H

#include "core/context.h"

void mlb_set_file_error(mlb_context *context, const char *path, const char *verb, int cause);

/* Fails with "FILE: cannot VERB it: cause; what to do", for an errno value. */
static inline mlb_status mlb_file_error(mlb_context *context, const char *path, const char *verb,
                                        int cause)
{
    /* An interrupt makes a blocked system call fail, and is the real cause. */
    if (mlb_check_cancelled(context) != MLB_OK)
        return MLB_CANCELLED;
    mlb_set_file_error(context, path, verb, cause);
    return MLB_ERROR_FILE;
}

#endif
