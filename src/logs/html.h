/* HTML in messages. Text that only looks a little like it, such as <URL> or a < b, is left alone.
 */
#ifndef RP_LOGS_HTML_H
#define RP_LOGS_HTML_H

#include "logs/source.h"

/* Whether the text has a line break or a closing tag of HTML, outside code in backquotes. */
bool rp_is_html(rp_span text);

/* Writes what a reader would see, without the quoted mail and signature that HTML marks. */
riposte_status rp_html_to_text(rp_pool *pool, rp_span html, rp_buffer *text, riposte_error *error);

/* Replaces &amp; and the like, in place. */
void rp_decode_entities(rp_buffer *text);

#endif
