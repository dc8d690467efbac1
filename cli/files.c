#include "files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "flags.h"

mlb_status read_data(invocation *call, const char *path, const mlb_dataset *like, mlb_dataset **out)
{
    return mlb_dataset_read(call->context, path, like, options_for(call, LIST("read")), out);
}

mlb_status write_data(invocation *call, const mlb_dataset *data)
{
    return mlb_dataset_write(data, call->context, flag_value(call, "output"),
                             options_for(call, LIST("write")));
}

mlb_status check_not_an_input(invocation *call, const char *path)
{
    struct stat output, input;
    for (int i = 0; i < call->operand_count && stat(path, &output) == 0; i++)
        if (stat(call->operands[i], &input) == 0 && input.st_dev == output.st_dev &&
            input.st_ino == output.st_ino)
            return FAIL(call, MLB_ERROR_USAGE,
                        "%s: the output would replace the input; choose another name", path);
    return MLB_OK;
}

mlb_status open_output_folder(invocation *call, const char *path, output_folder *out)
{
    out->path = strdup(path);
    if (!out->path)
        return OUT_OF_MEMORY(call);
    int cause = 0;
    for (size_t end = 1; end <= strlen(path); end++) {
        if (path[end] != '/' && path[end] != '\0')
            continue;
        out->path[end] = '\0';
        bool made = mkdir(out->path, 0777) == 0;
        if (!made && errno != EEXIST && !cause)
            cause = errno;
        if (made && !out->first_made)
            out->first_made = end;
        out->path[end] = path[end];
    }
    struct stat about;
    if (stat(path, &about) != 0)
        cause = cause ? cause : errno;
    else if (!S_ISDIR(about.st_mode))
        cause = ENOTDIR;
    else
        cause = access(path, W_OK | X_OK) == 0 ? 0 : errno;
    if (cause)
        return FAIL(call, MLB_ERROR_FILE,
                    "%s: cannot write results there: %s; choose another folder", path,
                    strerror(cause));
    return MLB_OK;
}

void close_output_folder(output_folder *self, bool succeeded)
{
    for (size_t end = self->path ? strlen(self->path) : 0;
         !succeeded && self->first_made && end >= self->first_made; end--) {
        if (self->path[end] != '/' && self->path[end] != '\0')
            continue;
        self->path[end] = '\0';
        rmdir(self->path);
    }
    free(self->path);
}
