/* Mulan's XML file, which names the labels of the ARFF files beside it. */
#ifndef MLB_IO_MULAN_XML_H
#define MLB_IO_MULAN_XML_H

#include "core/names.h"
#include "data/schema.h"
#include "io/output.h"

/* Adds the name of every <label>, at any depth. */
mlb_status mlb_mulan_xml_read(mlb_context *context, const char *path, mlb_names *labels);
mlb_status mlb_mulan_xml_write(mlb_output *output, const mlb_schema *schema);

/* x.xml for x.arff or x.arff.gz, whether or not it exists. */
mlb_status mlb_mulan_xml_own_path(mlb_context *context, const char *data_path, mlb_string *out);
/* The XML file that a data file would be read with: its own, or x.xml for x-train, x-test and the
 * like. `out` is left empty if there is none. */
mlb_status mlb_mulan_xml_find(mlb_context *context, const char *data_path, mlb_string *out);
/* Another data file that is read with this one's own XML file; `out` is left empty if none is. */
mlb_status mlb_mulan_xml_other_user(mlb_context *context, const char *data_path, mlb_string *out);

#endif
