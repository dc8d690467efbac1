/* Runs a target on every file in the given folders, without libFuzzer. */
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness.h"

enum { LARGEST_INPUT = 1 << 20 };

static bool replay(const char *folder, const char *name)
{
    static uint8_t bytes[LARGEST_INPUT];
    char path[1024];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = name[0] == '.' ? NULL : fopen(path, "rb");
    if (!file)
        return false;
    size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    uint8_t *exact = malloc(size + !size); /* so that the sanitizers see a read past its end */
    if (!exact)
        abort();
    LLVMFuzzerTestOneInput(memcpy(exact, bytes, size), size);
    free(exact);
    return true;
}

int main(int count, char **folders)
{
    int replayed = 0;
    for (int i = 1; i < count; i++) {
        DIR *folder = opendir(folders[i]);
        if (!folder)
            return EXIT_FAILURE;
        for (const struct dirent *entry = NULL; (entry = readdir(folder));)
            replayed += replay(folders[i], entry->d_name);
        closedir(folder);
    }
    printf("replayed %d inputs\n", replayed);
    return replayed > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
