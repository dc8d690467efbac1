#ifndef MLB_IO_WRITE_H
#define MLB_IO_WRITE_H

#include "spec/parameter.h"

extern const mlb_parameter mlb_write_options[];

#endif
