#include "command.h"

#include <stdarg.h>
#include <stdio.h>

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
