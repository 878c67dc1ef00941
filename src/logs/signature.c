#include "logs/mail.h"

#include "logs/names.h"

enum { MOST_LINES = 24, MOST_NAME_WORDS = 6, MOST_FAREWELL_BYTES = 32 };

/* After these nothing more is said. */
static const char farewells[] =
    "regards bestregards kindregards warmregards warmestregards kindestregards withkindregards "
    "thanksregards thanksandregards sincerely yourssincerely sincerelyyours yoursfaithfully "
    "yourstruly bestwishes warmwishes allthebest warmly respectfully rgds br "
    "mitfreundlichengrüßen mitfreundlichengrüssen freundlichegrüße vielegrüße bestegrüße "
    "liebegrüße mfg cordialement bienàvous biencordialement saludos unsaludo saludoscordiales "
    "atentamente atenciosamente cordialisaluti metvriendelijkegroet metvriendelijkegroeten "
    "祝好 此致 此致敬礼 顺祝商祺 敬具";

/* These may as well stand in the middle of a message. */
static const char thanks[] = "best thanks thankyou manythanks thanksagain thankssomuch thx cheers "
                             "takecare yours talksoon danke merci gracias";

static const char footers[] = "sent from my |sent from mail for|sent from outlook|sent from yahoo|"
                              "get outlook for|von meinem iphone|envoyé de mon|enviado desde mi|"
                              "confidentiality notice|this email and any|this e-mail and any|"
                              "this message is confidential|this email is confidential|"
                              "this email is a service from";

typedef struct {
    size_t words, capitals;
    bool digits, ends_sentence;
} shape;

static shape shape_of(rp_span line) {
    shape found = {0};
    for (size_t at = 0; at < line.length; at++) {
        char c = line.text[at];
        found.digits |= rp_is_digit(c);
        if ((at && !rp_is_blank(line.text[at - 1])) || !(rp_is_letter(c) || c & 0x80)) continue;
        found.words++;
        found.capitals += (c >= 'A' && c <= 'Z') || c & 0x80;
    }
    const char *end = line.text + line.length;
    bool initial = line.length > 3 && end[-1] == '.' && end[-3] == ' ';
    found.ends_sentence = line.length && strchr(".?!:", end[-1]) && !initial;
    return found;
}

static bool is_name(rp_span line) {
    shape found = shape_of(line);
    return found.words && found.words <= MOST_NAME_WORDS && !found.digits && !found.ends_sentence &&
           (found.words == 1 || found.capitals * 2 > found.words);
}

static bool is_postscript(rp_span line) {
    return rp_starts_with_any(line, "p.s|ps:|ps ");
}

static bool is_footer(rp_span line) {
    return rp_starts_with_any(line, footers) &&
           (shape_of(line).words <= MOST_NAME_WORDS || !rp_starts_with_any(line, "sent from"));
}

/* Whether the lines from `index` on are only titles, addresses and the like. */
static bool is_card(const rp_spans *lines, size_t index) {
    for (; index < lines->count; index++) {
        rp_span line = rp_line_at(lines, index);
        if (is_postscript(line) || is_footer(line)) break;
        shape found = shape_of(line);
        if (found.words - found.capitals >= (found.ends_sentence ? 3 : 6)) return false;
    }
    return true;
}

static bool has_job_title(rp_span line) {
    if (line.length > 100 || shape_of(line).ends_sentence) return false;
    while (line.length) {
        rp_name word = rp_name_of(rp_span_cut(&line, ' '));
        if (rp_name_rank(&word, "support team manager agent specialist engineer representative "
                                "advocate advisor success service care helpdesk kundenservice"))
            return true;
    }
    return false;
}

static bool is_author(rp_span line, rp_span author) {
    if (!author.length) return false;
    rp_name signed_name = rp_name_of(line), whole = rp_name_of(author);
    return *signed_name.text &&
           (strcmp(signed_name.text, whole.text) == 0 ||
            strcmp(signed_name.text, rp_name_of(rp_span_cut(&author, ' ')).text) == 0);
}

/* Whether a farewell, with or without a name beside it, starts a signature here. */
static bool is_farewell(const rp_spans *lines, size_t index, rp_span *signer) {
    rp_span name = rp_line_at(lines, index), words = rp_span_cut(&name, ',');
    if (words.length > MOST_FAREWELL_BYTES) return false;
    rp_name phrase = rp_name_of(words);
    bool final = rp_name_rank(&phrase, farewells);
    if (!final && !rp_name_rank(&phrase, thanks)) return false;
    name = rp_span_trim(name);
    /* "Thanks, Priya" is as likely said to Priya as signed by her. */
    if (name.length && !(final && is_name(name))) return false;
    while (!name.length && ++index < lines->count) name = rp_line_at(lines, index);
    if (!final && !(is_name(name) && is_card(lines, index))) return false;
    if (is_name(name) && !is_footer(name)) *signer = name;
    return true;
}

/* Whether a signature that has no farewell starts with a name here. */
static bool is_signed(const rp_spans *lines, size_t index, rp_span author, rp_span *signer) {
    rp_span line = rp_line_at(lines, index);
    if (!is_name(line) || !is_card(lines, index)) return false;
    bool titled = !rp_line_at(lines, index - 1).length && shape_of(line).words <= 3 &&
                  rp_is_letter(*line.text) && !has_job_title(line) &&
                  has_job_title(rp_line_at(lines, index + 1));
    if (titled) *signer = line;
    return titled || is_author(line, author);
}

static bool starts_signature(const rp_spans *lines, size_t index, rp_span author, rp_span *signer) {
    rp_span line = rp_line_at(lines, index);
    if (rp_span_is(line, "--") && is_name(rp_line_at(lines, index + 1)))
        *signer = rp_line_at(lines, index + 1);
    return rp_span_is(line, "--") || is_footer(line) || is_farewell(lines, index, signer) ||
           is_signed(lines, index, author, signer);
}

void rp_drop_signature(rp_spans *lines, rp_span author, rp_span *signer) {
    rp_span above = rp_line_at(lines, 0);
    /* A greeting alone is no message: "Hi Ann," then "Thanks!" says thanks. */
    bool said = !rp_span_ends(above, ",") || shape_of(above).words > 3;
    for (size_t start = 1; start < lines->count; start++) {
        rp_span line = rp_line_at(lines, start);
        if (!line.length) continue;
        /* What a colon brings in, such as an address, is part of what is said. */
        bool announced = rp_span_ends(above, ":");
        if (said && !announced && lines->count - start <= MOST_LINES &&
            starts_signature(lines, start, author, signer)) {
            size_t end = start;
            while (end < lines->count && !is_postscript(rp_line_at(lines, end))) end++;
            while (rp_line_at(lines, end).length) lines->items[start++] = lines->items[end++];
            lines->count = start;
            return;
        }
        above = line;
        said = true;
    }
}
