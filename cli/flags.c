#include "flags.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "output/table.h"

static const flag common_flags[] = {
    {.name = "threads", .placeholder = "N", .help = "threads to use (default: one per CPU)"},
    {.name = "memory",
     .placeholder = "SIZE",
     .help = "refuse a step that needs more, such as 500M or 2G (default: all there is)"},
    {.name = "json", .help = "print JSON instead of tables"},
    {.name = "quiet", .help = "no warnings and no progress bar"},
    {.name = "help", .help = "show this page"},
    {0},
};

void set_error(invocation *call, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(call->error, sizeof call->error, format, arguments);
    va_end(arguments);
}

const char *error_of(const invocation *call)
{
    return call->error[0] ? call->error : mlb_context_error(call->context);
}

/* From 0 to 1, by shared letter pairs. */
static double resemblance(const char *a, const char *b)
{
    size_t length_a = strlen(a), length_b = strlen(b);
    int shared = a[0] == b[0];
    for (size_t i = 0; i + 1 < length_a; i++) {
        const char pair[] = {a[i], a[i + 1], '\0'}, swapped[] = {a[i + 1], a[i], '\0'};
        shared += strstr(b, pair) || strstr(b, swapped);
    }
    return shared / (double)(length_a > length_b ? length_a : length_b);
}

void keep_nearest(const char *wrong, const char *candidate, const char **nearest)
{
    if (resemblance(wrong, candidate) > (*nearest ? resemblance(wrong, *nearest) : 0.49))
        *nearest = candidate;
}

static bool contains(const char *const *names, const char *name)
{
    for (; names && name && *names; names++)
        if (strcmp(*names, name) == 0)
            return true;
    return false;
}

static int append_flags(flag *to, int count, const flag *from)
{
    for (; from && from->name; from++, count++)
        if (to)
            to[count] = *from;
    return count;
}

static mlb_status collect_flags(invocation *call)
{
    mlb_status status = mlb_catalog(call->context, NULL, &call->catalog);
    if (status != MLB_OK)
        return status;
    const mlb_table *options = mlb_report_table(call->catalog, "options");
    int own = append_flags(NULL, append_flags(NULL, 0, call->command->flags), common_flags);
    call->flags = calloc((size_t)(own + mlb_table_rows(options) + 1), sizeof *call->flags);
    if (!call->flags)
        return OUT_OF_MEMORY(call);
    int count = append_flags(call->flags, 0, call->command->flags);
    for (int64_t row = 0; row < mlb_table_rows(options); row++) {
        bool is_switch = !*text_at(options, row, "placeholder");
        if (contains(call->command->groups, text_at(options, row, "group")))
            call->flags[count++] =
                (flag){.name = text_at(options, row, "name"),
                       .placeholder = is_switch ? NULL : text_at(options, row, "placeholder"),
                       .help = text_at(options, row, "help"),
                       .default_value = is_switch ? NULL : text_at(options, row, "default"),
                       .group = text_at(options, row, "group")};
    }
    append_flags(call->flags, count, common_flags);
    return MLB_OK;
}

static mlb_status find_flag(invocation *call, const char *word, const flag **out)
{
    char name[64];
    const char *start = word + strspn(word, "-");
    snprintf(name, sizeof name, "%.*s", (int)strcspn(start, "="), start);
    bool is_long = start == word + 2;
    if (strcmp(word, "-o") == 0 || strcmp(word, "-h") == 0) {
        snprintf(name, sizeof name, "%s", word[1] == 'o' ? "output" : "help");
        is_long = true;
    }
    const char *nearest = NULL;
    for (const flag *entry = call->flags; entry->name; entry++) {
        *out = entry;
        if (is_long && strcmp(entry->name, name) == 0)
            return MLB_OK;
        keep_nearest(name, entry->name, &nearest);
    }
    const char *command_name = call->command->name;
    if (nearest)
        return FAIL(call, MLB_ERROR_USAGE, "%s has no option '%.100s'; did you mean --%s?",
                    command_name, word, nearest);
    return FAIL(call, MLB_ERROR_USAGE, "%s has no option '%.100s'; see 'manylabel %s --help'",
                command_name, word, command_name);
}

/* `next` is the following word, or NULL; `*used_next` says whether it was the value. */
static mlb_status take_flag(invocation *call, const char *word, const char *next, bool *used_next)
{
    const flag *found = NULL;
    mlb_status status = find_flag(call, word, &found);
    if (status != MLB_OK)
        return status;
    const char *equals = strchr(word, '=');
    const char *value = equals ? equals + 1 : found->group && !found->placeholder ? "true" : "";
    if (equals && !found->placeholder)
        return FAIL(call, MLB_ERROR_USAGE, "--%s takes no value; leave '%.100s' out", found->name,
                    equals);
    *used_next = found->placeholder && !equals && next && strncmp(next, "--", 2) != 0;
    if (*used_next)
        value = next;
    if (found->placeholder && !*value)
        return FAIL(call, MLB_ERROR_USAGE, "--%s needs a value; write --%s %s", found->name,
                    found->name, found->placeholder);
    if (!found->group && found->placeholder && flag_value(call, found->name))
        return FAIL(call, MLB_ERROR_USAGE, "--%s is given twice; keep one", found->name);
    size_t size = strlen(found->name) + strlen(value) + 2;
    char *setting = malloc(size);
    if (!setting)
        return OUT_OF_MEMORY(call);
    snprintf(setting, size, "%s=%s", found->name, value);
    call->given[call->given_count++] = (given_flag){found, setting};
    return MLB_OK;
}

static mlb_status check_complete(invocation *call)
{
    const command *self = call->command;
    if (call->operand_count > self->most_operands)
        return FAIL(call, MLB_ERROR_USAGE, "'%.200s' is one word too many; use: manylabel %s %s",
                    call->operands[self->most_operands], self->name, self->usage);
    if (call->operand_count < self->fewest_operands)
        return FAIL(call, MLB_ERROR_USAGE, "%s needs %s; use: manylabel %s %s", self->name,
                    self->needs ? self->needs : "a data file", self->name, self->usage);
    for (const flag *entry = call->flags; entry->name; entry++)
        if (entry->required && !flag_value(call, entry->name) && !flag_value(call, "dry-run"))
            return FAIL(call, MLB_ERROR_USAGE, "%s needs --%s; use: manylabel %s %s", self->name,
                        entry->name, self->name, self->usage);
    return MLB_OK;
}

mlb_status parse_arguments(invocation *call, int count, char **words)
{
    call->given = calloc((size_t)count + 1, sizeof *call->given);
    call->operands = calloc((size_t)count + 1, sizeof *call->operands);
    call->options = calloc((size_t)count + 1, sizeof *call->options);
    mlb_status status =
        call->given && call->operands && call->options ? collect_flags(call) : OUT_OF_MEMORY(call);
    bool only_operands = false;
    for (int i = 0; i < count && status == MLB_OK; i++) {
        bool used_next = false;
        if (only_operands || words[i][0] != '-' || words[i][1] == '\0')
            call->operands[call->operand_count++] = words[i];
        else if (strcmp(words[i], "--") == 0)
            only_operands = true;
        else
            status = take_flag(call, words[i], i + 1 < count ? words[i + 1] : NULL, &used_next);
        if (used_next)
            i++;
    }
    return status != MLB_OK || flag_value(call, "help") ? status : check_complete(call);
}

void clear_invocation(invocation *call)
{
    for (int i = 0; i < call->given_count; i++)
        free(call->given[i].setting);
    free(call->given);
    free(call->operands);
    free(call->options);
    free(call->flags);
    mlb_report_free(call->catalog);
    mlb_writer_free(call->writer);
}

void print_command_help(const invocation *call)
{
    printf("Usage: manylabel %s %s\n\n%s.\n\nOptions:\n", call->command->name, call->command->usage,
           call->command->summary);
    for (const flag *entry = call->flags; entry->name; entry++) {
        char left[80];
        snprintf(left, sizeof left, "%s--%s %s", strcmp(entry->name, "output") == 0 ? "-o, " : "",
                 entry->name, entry->placeholder ? entry->placeholder : "");
        printf("  %-30s %s", left, entry->help);
        if (entry->default_value && *entry->default_value)
            printf(" (default: %s)", entry->default_value);
        putchar('\n');
    }
}

const char *flag_value(const invocation *call, const char *name)
{
    for (int i = 0; i < call->given_count; i++)
        if (strcmp(call->given[i].flag->name, name) == 0)
            return call->given[i].setting + strlen(name) + 1;
    return NULL;
}

const char *const *options_for(invocation *call, const char *const *groups)
{
    int count = 0;
    for (int i = 0; i < call->given_count; i++)
        if (contains(groups, call->given[i].flag->group))
            call->options[count++] = call->given[i].setting;
    call->options[count] = NULL;
    return call->options;
}

/* Bytes, or with K, M, G or T for powers of 1024; 0 if it is no such thing. */
static int64_t parse_size(const char *text)
{
    static const char units[] = "KkMmGgTt";
    char *rest = NULL;
    double size = strtod(text, &rest);
    const char *unit = *rest ? strchr(units, *rest) : NULL;
    if (unit) {
        size *= (double)((int64_t)1024 << (unit - units) / 2 * 10);
        rest++;
    }
    bool known_ending = contains(LIST("", "B", "b", "iB"), rest);
    return known_ending && size >= 1 && size < 9e18 ? (int64_t)size : 0;
}

mlb_status apply_limits(invocation *call)
{
    const int most_threads = 1024;
    const char *threads = flag_value(call, "threads"), *memory = flag_value(call, "memory");
    if (threads) {
        char *rest = NULL;
        long count = strtol(threads, &rest, 10);
        if (*rest || count < 1 || count > most_threads)
            return FAIL(call, MLB_ERROR_USAGE,
                        "--threads cannot be '%.100s'; give a whole number from 1 to %d", threads,
                        most_threads);
        mlb_context_set_threads(call->context, (int32_t)count);
    }
    if (memory && parse_size(memory) == 0)
        return FAIL(call, MLB_ERROR_USAGE,
                    "--memory cannot be '%.100s'; give a size such as 500M or 2G", memory);
    mlb_context_set_memory(call->context, memory ? parse_size(memory) : 0);
    return MLB_OK;
}
