/* Mulan's XML file, which names the labels of the ARFF files beside it. */
#ifndef MLB_IO_INFER_MULAN_XML_H
#define MLB_IO_INFER_MULAN_XML_H

#include "core/names.h"
#include "data/schema.h"
#include "io/stream/output.h"

/* Adds the name of every <label>, at any depth. */
mlb_status mlb_mulan_xml_read(mlb_context *context, const char *path, mlb_names *labels);
mlb_status mlb_mulan_xml_write(mlb_output *output, const mlb_schema *schema);

#endif
