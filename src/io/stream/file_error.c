#include "io/stream/file_error.h"

#include <errno.h>
#include <string.h>

static const char *remedy(int cause)
{
    switch (cause) {
    case EACCES:
    case EPERM:
    case EROFS:
        return "check its permissions, and its folder's";
    case ENOSPC:
    case EDQUOT:
    case EFBIG:
        return "free some space, or write somewhere else";
    case EISDIR:
        return "name a file, not a folder";
    case ENOMEM:
        return "free some memory";
    default:
        return "check the path";
    }
}

void mlb_set_file_error(mlb_context *context, const char *path, const char *verb, int cause)
{
    mlb_set_error(context, "%s: cannot %s it: %s; %s", path, verb, strerror(cause), remedy(cause));
}
