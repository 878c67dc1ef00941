/* One reader for each format. A format is recognised from the first lines of a file. */
#ifndef RP_LOGS_FORMATS_H
#define RP_LOGS_FORMATS_H

#include "logs/reader.h"
#include "logs/records.h"
#include "logs/table.h"

/* Reads the whole source, in the format that the options name or that it is recognised to have. */
riposte_status rp_read_any_format(rp_reader *reader, riposte_error *error);

riposte_status rp_read_json(rp_reader *reader, riposte_error *error);
riposte_status rp_read_json_record(rp_reader *reader, const json_t *record, riposte_error *error);

bool rp_is_transcript(rp_source source);
riposte_status rp_read_transcript(rp_reader *reader, riposte_error *error);

bool rp_is_babi(rp_source source);
riposte_status rp_read_babi(rp_reader *reader, riposte_error *error);

bool rp_is_parlai(rp_source source);
riposte_status rp_read_parlai(rp_reader *reader, riposte_error *error);

/* Whatever is in no other format is tried as a table. */
riposte_status rp_read_table(rp_reader *reader, riposte_error *error);
riposte_status rp_read_rows(rp_reader *reader, const rp_table *table, riposte_error *error);

#endif
