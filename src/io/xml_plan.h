/* Which Mulan XML file to write beside an ARFF file. */
#ifndef MLB_IO_XML_PLAN_H
#define MLB_IO_XML_PLAN_H

#include "core/text.h"
#include "data/schema.h"

/* Leaves in `out` the XML to write for a data file, or nothing. One that is right already stays,
 * with any hierarchy in it. Refuses a write that would change the labels of another file. */
mlb_status mlb_xml_plan(mlb_context *context, const char *data_path, const mlb_schema *schema,
                        bool meka, mlb_string *out);

#endif
