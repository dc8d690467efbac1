/* Which XML file goes with which data file. x.arff and x.arff.gz use x.xml, and so do x-train.arff
 * and the like if they have none of their own. */
#ifndef MLB_IO_INFER_XML_BESIDE_H
#define MLB_IO_INFER_XML_BESIDE_H

#include "core/text.h"

/* x.xml for x.arff or x.arff.gz, whether or not it exists. */
mlb_status mlb_xml_own_path(mlb_context *context, const char *data_path, mlb_string *out);
/* Leaves `out` empty if there is none. `planned`, unless NULL, counts as existing. */
mlb_status mlb_xml_beside_find(mlb_context *context, const char *data_path, const char *planned,
                               mlb_string *out);

#endif
