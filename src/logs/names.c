#include "logs/names.h"

#include <strings.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

/* What East Asian keyboards add to an ASCII character. */
enum { FULL_WIDTH = 0xFEE0 };

static const char *const usual_speakers[RP_SPEAKER_KINDS] = {
    [RP_CUSTOMER] = "user customer human client enduser visitor lead contact requester guest "
                    "caller consumer buyer shopper member prompter incoming inbound in received "
                    "question u usr cust kunde kundin cliente klant utilisateur usuario usuário "
                    "клиент 客户 用户 顧客 お客様 고객",
    [RP_STAFF] = "assistant agent gpt admin administrator support staff operator rep "
                 "representative teammate advisor adviser employee helpdesk company brand "
                 "supportagent humanagent liveagent supportteam customersupport customerservice "
                 "csr technician moderator chatgpt model outgoing outbound out sent answer s "
                 "mitarbeiter berater agente atendente soporte suporte conseiller operatore "
                 "medewerker оператор 客服 担当者 オペレーター 상담원",
    [RP_BOT] = "bot chatbot ai agentbot virtualagent virtualassistant sys",
    [RP_EVENT] = "system developer activity event template automation trigger autoreply "
                 "autoresponder workflow reasoning",
    [RP_NOTE] = "note notes private internal privatenote internalnote agentnote privatecomment "
                "internalcomment noteandreopen whisper draft intern interne notiz nota"
                " internenotiz internerkommentar noteinterne notainterna staffonly agentonly "
                "agentsonly 内部 内部备注 备注 社内メモ",
    [RP_TOOL_RESULT] = "tool function observation functionresponse toolresponse toolresult "
                       "functioncalloutput",
};

rp_name rp_name_of(rp_span text) {
    rp_name name;
    size_t length = 0;
    for (size_t at = 0; at < text.length && length + U8_MAX_LENGTH < sizeof name.text;) {
        if (!(text.text[at] & 0x80)) {
            char c = text.text[at++];
            if (rp_is_letter(c) || rp_is_digit(c)) name.text[length++] = (char)(c | 32);
            continue;
        }
        UChar32 character;
        U8_NEXT(text.text, at, text.length, character);
        if (character >= FULL_WIDTH + '!' && character <= FULL_WIDTH + '~') character -= FULL_WIDTH;
        if (!u_isalnum(character)) continue;
        character = u_tolower(character);
        U8_APPEND_UNSAFE(name.text, length, character);
    }
    name.text[length] = '\0';
    return name;
}

size_t rp_name_rank(const rp_name *name, const char *words) {
    size_t length = strlen(name->text);
    if (!length) return 0;
    for (const char *at = words; (at = strstr(at, name->text)); at++)
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return (size_t)(at - words) + 1;
    return 0;
}

/* "Agent (internal)" */
static bool is_staff_in_private(const rp_name *role) {
    static const char *const ends[] = {"internal", "private", "internalnote", "privatenote",
                                       "note"};
    rp_span whole = rp_span_of(role->text);
    for (size_t i = 0; i < RP_COUNT(ends); i++) {
        if (!rp_span_ends(whole, ends[i])) continue;
        rp_name side = rp_name_of((rp_span){whole.text, whole.length - strlen(ends[i])});
        if (rp_name_rank(&side, usual_speakers[RP_STAFF])) return true;
    }
    return false;
}

rp_speaker rp_usual_speaker(rp_span role) {
    rp_name name = rp_name_of(role);
    for (int speaker = RP_CUSTOMER; speaker < RP_SPEAKER_KINDS; speaker++)
        if (rp_name_rank(&name, usual_speakers[speaker])) return speaker;
    return is_staff_in_private(&name) ? RP_NOTE : RP_UNKNOWN_SPEAKER;
}

/* The address may be written as `Name <name@mail.example.com>`. */
static bool is_in_domain(rp_span address, rp_span domain) {
    rp_span_cut(&address, '@');
    rp_span host = rp_span_cut(&address, '>');
    if (!domain.length || host.length < domain.length) return false;
    size_t start = host.length - domain.length;
    return (!start || host.text[start - 1] == '.') &&
           strncasecmp(host.text + start, domain.text, domain.length) == 0;
}

bool rp_is_listed(const char *list, rp_span name) {
    if (!list || !name.length) return false;
    rp_name wanted = rp_name_of(name);
    for (rp_span rest = rp_span_of(list); rest.length;) {
        rp_span item = rp_span_trim(rp_span_cut(&rest, ','));
        if (is_in_domain(name, rp_span_from(item, rp_span_starts(item, "@")))) return true;
        rp_name listed = rp_name_of(item);
        if (*wanted.text && strcmp(listed.text, wanted.text) == 0) return true;
    }
    return false;
}

rp_speaker rp_speaker_of(const riposte_read_options *options, rp_span role, rp_span author) {
    if (rp_is_listed(options->agents, role)) return RP_STAFF;
    if (rp_is_listed(options->customers, role)) return RP_CUSTOMER;
    rp_speaker usual = rp_usual_speaker(role);
    if (usual > RP_BOT) return usual; /* a listed agent's note is still a note */
    if (rp_is_listed(options->agents, author)) return RP_STAFF;
    if (rp_is_listed(options->customers, author)) return RP_CUSTOMER;
    if (usual || !(role.length || author.length)) return usual;
    if (!options->agents == !options->customers) return RP_UNKNOWN_SPEAKER;
    return options->agents ? RP_CUSTOMER : RP_STAFF;
}

riposte_status rp_refuse_speaker(rp_span role, riposte_error *error) {
    return RP_FAIL(
        RIPOSTE_BAD_INPUT,
        "cannot tell whether the role \"%.*s\" is a customer or an agent; list the agents' "
        "roles, names or e-mail domain, as in --agent 'Ann,Bo,@example.com', or the "
        "customers' with --customer",
        RP_QUOTE(role));
}

rp_truth rp_truth_of(rp_span text) {
    if (rp_span_is(text, "✓") || rp_span_is(text, "✔")) return RP_YES;
    rp_name name = rp_name_of(text);
    if (rp_name_rank(&name, "true 1 10 100 yes y t x on checked wahr ja vrai oui verdadero sí si "
                            "sim vero verdadeiro waar истина да 是"))
        return RP_YES;
    if (rp_name_rank(&name, "false 0 00 000 no n f off unchecked falsch nein faux non falso não "
                            "nee onwaar ложь нет 否"))
        return RP_NO;
    return RP_NEITHER;
}

rp_span rp_direction_in(const rp_name *field, rp_span value) {
    static const char *const types[] = {"incoming", "outgoing", "activity", "template"};
    if (strcmp(field->text, "messagetype") == 0) {
        for (size_t i = 0; value.length && i < RP_COUNT(types); i++)
            if (rp_span_is(value, types[i]) ||
                (*value.text == '0' + (int)i &&
                 (value.length == 1 || rp_span_is(rp_span_from(value, 1), ".0"))))
                return rp_span_of(types[i]);
        return rp_span_of("");
    }
    bool of_customer = rp_name_rank(field, RP_CUSTOMER_FLAGS);
    rp_truth truth =
        of_customer || rp_name_rank(field, RP_AGENT_FLAGS) ? rp_truth_of(value) : RP_NEITHER;
    return rp_span_of(truth ? types[(truth == RP_YES) != of_customer] : "");
}

/* "Is private note?" and "comment_public" come down to "private" and "public". */
static rp_name core_of(const rp_name *field) {
    static const char *const starts[] = {"comment", "message", "is"};
    static const char *const ends[] = {"flag", "only", "note", "comment", "message", "reply"};
    rp_span core = rp_span_of(field->text);
    for (size_t i = 0; i < RP_COUNT(starts); i++)
        if (rp_span_starts(core, starts[i])) core = rp_span_from(core, strlen(starts[i]));
    for (size_t i = 0; i < RP_COUNT(ends); i++) {
        size_t length = strlen(ends[i]);
        if (core.length > length && rp_span_ends(core, ends[i])) core.length -= length;
    }
    return rp_name_of(core);
}

rp_truth rp_field_hides(const rp_name *field, rp_span value) {
    rp_name core = core_of(field);
    bool hides =
        rp_name_rank(
            &core,
            "private internal hidden privat intern privé privado interno interna interne "
            "internenotiz vertraulich confidential 内部 是否内部 内部备注 私密 是否私密 非公開") ||
        rp_name_rank(field, "isnote staffonly agentonly agentsonly teamonly isstaffonly "
                            "isagentonly hiddenfromcustomer");
    bool shows = rp_name_rank(
        &core, "public visibletocustomer customervisible öffentlich público visibletouser "
               "visibletorequester sharedwithcustomer 公开 是否公开 客户可见 公開");
    bool kind =
        rp_name_rank(&core, "type parttype entrytype eventtype kind visibility privacy channel");
    if (!value.length || !(hides || shows || kind)) return RP_NO;
    if (rp_usual_speaker(value) == RP_NOTE) return RP_YES;
    if (kind || strcmp(rp_name_of(value).text, "public") == 0) return RP_NO;
    rp_truth truth = rp_truth_of(value);
    return !truth ? RP_NEITHER : (truth == RP_YES) == hides ? RP_YES : RP_NO;
}

static bool ends_label(rp_span rest) {
    return strchr(":])\n", *rest.text) || rp_span_starts(rest, " - ") ||
           rp_span_starts(rest, " – ") || rp_span_starts(rest, "：") || rp_span_starts(rest, "】");
}

bool rp_is_marked_as_note(rp_span text) {
    size_t length = 0, most = RP_MIN(text.length, 24);
    while (length < most && !ends_label(rp_span_from(text, length))) length++;
    if (length == most) return false;
    rp_name label = rp_name_of((rp_span){text.text, length});
    bool bracketed = strchr("])", text.text[length]) || rp_span_starts(text, "【");
    if (bracketed && rp_name_rank(&label, "private internal intern 内部")) return true;
    return rp_name_rank(&label, "privatenote internalnote privatecomment internalcomment "
                                "internalonly agentnote staffnote notetoself internenotiz "
                                "internerkommentar noteinterne notainterna 内部备注 社内メモ");
}
