#include "io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/memory.h"
#include "io/file_error.h"

static mlb_status create_temporary(mlb_output *self)
{
    const char *slash = strrchr(self->path, '/');
    int folder_length = slash ? (int)(slash - self->path) + 1 : 0;
    for (int attempt = 0;; attempt++) {
        self->temporary.length = 0;
        MLB_CHECK(mlb_string_format(&self->temporary, self->context, "%.*s.manylabel-%ld-%d.tmp",
                                    folder_length, self->path, (long)getpid(), attempt));
        self->descriptor =
            open(self->temporary.bytes, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (self->descriptor >= 0)
            return MLB_OK;
        self->temporary.length = 0; /* not ours to remove */
        if (errno != EEXIST)
            return mlb_file_error(self->context, self->path, "write", errno);
    }
}

mlb_status mlb_output_open(mlb_output *self, mlb_context *context, const char *path)
{
    *self = (mlb_output){.context = context};
    struct stat link, old;
    char target[PATH_MAX]; /* renaming onto a link would replace the link, not its file */
    bool linked = lstat(path, &link) == 0 && S_ISLNK(link.st_mode) && realpath(path, target);
    bool exists = stat(path, &old) == 0;
    MLB_CHECK(mlb_copy_text(context, linked ? target : path, &self->path));
    if (exists && !S_ISREG(old.st_mode))
        return MLB_FAIL(context, MLB_ERROR_FILE, "%s: this is not an ordinary file; name another",
                        path);
    if (exists && access(path, W_OK) != 0)
        return mlb_file_error(context, path, "write", errno);
    MLB_CHECK(create_temporary(self));
    if (exists)
        fchmod(self->descriptor, old.st_mode & 0777);
    /* zlib closes the descriptor that it is given, and ours must outlive it for fsync. */
    int duplicate = fcntl(self->descriptor, F_DUPFD_CLOEXEC, 0);
    self->file = gzdopen(duplicate, mlb_ends_with(path, ".gz") ? "wb" : "wbT");
    if (!self->file) {
        int cause = duplicate < 0 ? errno : ENOMEM;
        if (duplicate >= 0)
            close(duplicate);
        close(self->descriptor);
        return mlb_file_error(context, path, "write", cause);
    }
    gzbuffer(self->file, 1 << 16);
    return MLB_OK;
}

static void note_failure(mlb_output *self, bool failed)
{
    if (failed && !self->error)
        self->error = errno ? errno : EIO;
}

void mlb_output_text(mlb_output *self, const char *text)
{
    note_failure(self, *text && gzputs(self->file, text) <= 0);
}

void mlb_output_char(mlb_output *self, char c)
{
    note_failure(self, gzputc(self->file, (unsigned char)c) < 0);
}

mlb_status mlb_output_check(mlb_output *self)
{
    if (self->error)
        return mlb_file_error(self->context, self->path, "write", self->error);
    return mlb_check_cancelled(self->context);
}

static void close_file(mlb_output *self, bool durably)
{
    note_failure(self, gzclose(self->file) != Z_OK);
    note_failure(self, durably && fsync(self->descriptor) != 0 && errno != EINVAL);
    note_failure(self, close(self->descriptor) != 0);
    self->file = NULL;
}

mlb_status mlb_output_commit(mlb_output *outputs, int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        close_file(&outputs[i], true);
        MLB_CHECK(mlb_output_check(&outputs[i]));
    }
    for (int32_t i = 0; i < count; i++) {
        if (rename(outputs[i].temporary.bytes, outputs[i].path) != 0)
            return mlb_file_error(outputs[i].context, outputs[i].path, "write", errno);
        outputs[i].temporary.length = 0;
    }
    return MLB_OK;
}

void mlb_output_discard(mlb_output *self)
{
    if (self->file)
        close_file(self, false);
    if (self->temporary.length > 0)
        unlink(self->temporary.bytes);
    free(self->temporary.bytes);
    free(self->path);
    *self = (mlb_output){0};
}
