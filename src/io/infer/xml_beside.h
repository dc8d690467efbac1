/* Which XML file goes with which data file. x.arff and x.arff.gz use x.xml, and so do x-train.arff
 * and the like if they have none of their own. */
#ifndef MLB_IO_INFER_XML_BESIDE_H
#define MLB_IO_INFER_XML_BESIDE_H

#include "core/text.h"
#include "data/schema.h"

/* Leaves `out` empty if there is none. `planned`, unless NULL, counts as existing. */
mlb_status mlb_xml_beside_find(mlb_context *context, const char *data_path, const char *planned,
                               mlb_string *out);
/* Leaves in `out` the XML to write for a data file, or nothing. One that is right already stays,
 * with any hierarchy in it. Refuses a write that would change the labels of another file. */
mlb_status mlb_xml_beside_plan(mlb_context *context, const char *data_path,
                               const mlb_schema *schema, bool meka, mlb_string *out);

#endif
