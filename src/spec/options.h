/* The "key=value" lists that public functions take. */
#ifndef MLB_SPEC_OPTIONS_H
#define MLB_SPEC_OPTIONS_H

#include "core/random.h"
#include "spec/parameter.h"

extern const mlb_parameter mlb_seed_options[];

/* `groups` is a NULL-terminated list of parameter lists. The result needs no freeing. */
mlb_status mlb_options_parse(mlb_context *context, const char *const *options,
                             const mlb_parameter *const *groups, mlb_arguments *out);
#define MLB_GROUPS(...) ((const mlb_parameter *const[]){__VA_ARGS__, NULL})

/* For a function that takes none so far. */
mlb_status mlb_options_refuse_any(mlb_context *context, const char *const *options);
/* The value of an option that repeats, at its `occurrence` from 0; NULL past the last. */
const char *mlb_options_repeated(const char *const *options, const char *name, int32_t occurrence);
/* The root stream of arguments that include mlb_seed_options. */
mlb_stream mlb_options_stream(const mlb_arguments *arguments);

#endif
