/* GOption splits the words into flags and operands. All are declared as file names, which it passes
 * on as they are; it would convert other texts from the locale's encoding. */
#include "arguments.h"

#include <glib.h>
#include <string.h>

#include "flags.h"

static char short_name(const flag *entry)
{
    return (char)(g_strv_contains(LIST("output", "help"), entry->name) ? entry->name[0] : '\0');
}

/* The word is -x, --name or --name=value. */
static const flag *find_flag(const invocation *call, const char *word)
{
    size_t length = strcspn(word + 2, "=");
    for (const flag *entry = call->flags; entry->name; entry++)
        if (word[1] == '-' ? strncmp(entry->name, word + 2, length) == 0 && !entry->name[length]
                           : word[1] == short_name(entry))
            return entry;
    return NULL;
}

static mlb_status refuse_unknown(invocation *call, const char *word)
{
    const char *start = word + strspn(word, "-"), *command_name = call->command->name;
    g_autofree char *name = g_strndup(start, strcspn(start, "="));
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const flag *entry = call->flags; entry->name; entry++)
        g_ptr_array_add(names, (char *)entry->name);
    g_ptr_array_add(names, NULL);
    const char *nearest = mlb_nearest_name(name, (const char *const *)names->pdata);
    if (nearest)
        return FAIL(call, MLB_ERROR_USAGE, "%s has no option '%.100s'; did you mean --%s?",
                    command_name, word, nearest);
    return FAIL(call, MLB_ERROR_USAGE, "%s has no option '%.100s'; see 'manylabel %s --help'",
                command_name, word, command_name);
}

static mlb_status refuse_missing_value(invocation *call, const flag *entry)
{
    return FAIL(call, MLB_ERROR_USAGE, "--%s needs a value; write --%s %s", entry->name,
                entry->name, entry->placeholder);
}

/* GOption would read --json=no as --json, and take the second word of --labels --json as a value.
 */
static mlb_status check_long_flags(invocation *call, const char *const *words)
{
    for (; *words && strcmp(*words, "--") != 0; words++) {
        if (!g_str_has_prefix(*words, "--"))
            continue;
        const flag *entry = find_flag(call, *words);
        const char *equals = strchr(*words, '=');
        if (!entry)
            return refuse_unknown(call, *words);
        if (equals && !entry->placeholder)
            return FAIL(call, MLB_ERROR_USAGE, "--%s takes no value; leave '%.100s' out",
                        entry->name, equals);
        if (!equals && entry->placeholder && (!words[1] || g_str_has_prefix(words[1], "--")))
            return refuse_missing_value(call, entry);
    }
    return MLB_OK;
}

static mlb_status add_given(invocation *call, const char *word, const char *value)
{
    const flag *entry = find_flag(call, word);
    if (value && (!*value || (word[1] != '-' && g_str_has_prefix(value, "--"))))
        return refuse_missing_value(call, entry);
    if (value && !entry->group && flag_value(call, entry->name))
        return FAIL(call, MLB_ERROR_USAGE, "--%s is given twice; keep one", entry->name);
    const char *switched_on = entry->group ? "true" : "";
    call->given[call->given_count++] =
        (given_flag){entry, g_strconcat(entry->name, "=", value ? value : switched_on, NULL)};
    return MLB_OK;
}

static gboolean take_flag(const char *word, const char *value, void *call, GError **error)
{
    if (add_given(call, word, value) == MLB_OK)
        return true;
    g_set_error_literal(error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED, error_of(call));
    return false;
}

static GOptionContext *make_parser(invocation *call)
{
    GOptionGroup *group = g_option_group_new(NULL, NULL, NULL, call, NULL);
    for (const flag *entry = call->flags; entry->name; entry++) {
        GOptionFlags value = entry->placeholder ? G_OPTION_FLAG_FILENAME : G_OPTION_FLAG_NO_ARG;
        GOptionEntry entries[2] = {{entry->name, short_name(entry), (int)value,
                                    G_OPTION_ARG_CALLBACK,
                                    .arg_data = G_GNUC_EXTENSION(void *) take_flag}};
        g_option_group_add_entries(group, entries);
    }
    GOptionEntry operands[2] = {{G_OPTION_REMAINING, .arg = G_OPTION_ARG_FILENAME_ARRAY,
                                 .arg_data = (void *)&call->operands}};
    g_option_group_add_entries(group, operands);
    GOptionContext *parser = g_option_context_new(NULL);
    g_option_context_set_help_enabled(parser, false);
    g_option_context_set_main_group(parser, group);
    return parser;
}

static mlb_status split_words(invocation *call, const char *const *words)
{
    g_autoptr(GOptionContext) parser = make_parser(call);
    g_auto(GStrv) rest = g_strdupv((char **)words);
    g_autoptr(GError) error = NULL;
    if (g_option_context_parse_strv(parser, &rest, &error))
        return MLB_OK;
    const char *word = strchr(error->message, '-');
    if (word && error->code == G_OPTION_ERROR_UNKNOWN_OPTION)
        return refuse_unknown(call, word);
    if (word && error->code == G_OPTION_ERROR_BAD_VALUE)
        return refuse_missing_value(call, find_flag(call, word));
    return FAIL(call, MLB_ERROR_USAGE, "%s", error->message);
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

mlb_status parse_arguments(invocation *call, const char *const *words)
{
    mlb_status status = MLB_OK;
    size_t most_flags = 1;
    for (const char *const *word = words; *word; word++)
        most_flags += **word == '-' ? strlen(*word) : 0; /* -hh is two */
    call->given = g_new0(given_flag, most_flags);
    call->options = g_new0(const char *, most_flags);
    TRY(collect_flags(call));
    TRY(check_long_flags(call, words + 1));
    TRY(split_words(call, words));
    if (!call->operands)
        call->operands = g_new0(const char *, 1);
    call->operand_count = (int)g_strv_length((char **)call->operands);
    if (!flag_value(call, "help"))
        TRY(check_complete(call));
cleanup:
    return status;
}

void clear_invocation(invocation *call)
{
    for (int i = 0; i < call->given_count; i++)
        g_free(call->given[i].setting);
    g_free(call->given);
    g_strfreev((char **)call->operands);
    g_free((void *)call->options);
    g_free(call->flags);
    mlb_report_free(call->catalog);
    mlb_writer_free(call->writer);
}
