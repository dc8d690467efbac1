/* Carried columns once their rows are read: weights, dates, text, and the notice of those unused.
 */
#ifndef MLB_IO_INFER_CARRIED_H
#define MLB_IO_INFER_CARRIED_H

#include "io/infer/format.h"

/* Checks the dates and takes the weights. Data that has nothing else to learn from gets its prose
 * as text. The rows are the reader's last batch. */
mlb_status mlb_carried_interpret(const mlb_reader *reader, mlb_dataset *data);
/* Leaves out the columns of the training data, which were listed when that was read. */
void mlb_carried_announce(const mlb_reader *reader, const mlb_dataset *data);

#endif
