#include "logs/headings.h"

/* The best names come first. */
static const struct {
    const char *word, *names;
} headings[RP_HEADINGS] = {
    [RP_HEAD_CONVERSATION] =
        {"conversation",
         "conversationid ticketid threadid dialogid dialogueid chatid sessionid caseid convid "
         "convoid ticketnumber ticketno ticketnr casenumber caseno conversationnumber issueid "
         "issuekey interactionid conversation ticket thread dialog dialogue chat session case conv "
         "convo ticketnummer konversation gespräch conversación conversa 会话id 对话id 工单号 "
         "会話id"},
    [RP_HEAD_TEXT] = {"text", "text plainbody bodytext plaintext message body content utterance "
                              "comment msg htmlbody bodyhtml tweet emailbody description nachricht "
                              "inhalt texte contenu mensaje texto mensagem messaggio testo bericht "
                              "сообщение текст 消息 内容 本文 メッセージ 메시지"},
    [RP_HEAD_ROLE] = {"role", "direction role speaker authortype authorrole sendertype senderrole "
                              "speakerrole speakertype usertype userrole actortype fromtype party "
                              "side rolle rôle rol ruolo роль 角色 話者"},
    [RP_HEAD_TIME] = {"time", "turn turnindex turnnumber turnno turnidx turnid utteranceidx "
                              "sequence seq sequencenumber messageindex messagenumber "
                              "messageorder timestamp createdat sentat datetime created sent "
                              "createdtime createdon createddate datecreated sentdate senttime "
                              "datesent postedat receivedat ts when date time zeitstempel datum "
                              "zeit horodatage fecha data дата 时间 日時 position step order"},
    [RP_HEAD_PRIVATE] = {"private", ""}, /* see rp_field_hides */
    [RP_HEAD_AUTHOR] = {"author", "authorname sendername speakername fromname username name "
                                  "author sender from sentby user who authoremail senderemail "
                                  "fromemail fromaddress email authorid senderid absender autor "
                                  "auteur remitente"},
    [RP_HEAD_QUESTION] = {"question",
                          "question customermessage customerquestion customerquery customertext "
                          "customerinquiry usermessage userquestion userquery userinput usertext "
                          "query inquiry enquiry prompt instruction questions q frage anfrage "
                          "pregunta pergunta domanda vraag вопрос 问题 質問 질문"},
    [RP_HEAD_ANSWER] = {"answer", "answer agentreply agentresponse agentanswer agentmessage "
                                  "agenttext supportreply supportresponse assistantresponse "
                                  "botresponse companyresponse replytext responsetext answertext "
                                  "response reply completion answers a antwort réponse respuesta "
                                  "resposta risposta antwoord ответ 回答 答案 回复 답변"},
    [RP_HEAD_CLOCK] = {"time of day", "time uhrzeit zeit heure hora"},
    [RP_HEAD_CUSTOMER_NAME] = {"customer's name",
                               "customername requestername contactname clientname requester"},
    [RP_HEAD_AGENT_NAME] = {"agent's name", "agentname assigneename assignee"},
    [RP_HEAD_REQUESTER] =
        {"requester", "requesterid requesteremail requestername requester "
                      "customerid customeremail customername contactid contactemail contactname"},
    [RP_HEAD_INPUT] = {"input", "input"},
    [RP_HEAD_TRANSCRIPT] = {"transcript", "transcript chattranscript"},
    [RP_HEAD_TWEET] = {"tweet", "tweetid"},
    [RP_HEAD_PARENT] = {"parent tweet", "inresponsetotweetid inreplytotweetid inreplytostatusid"},
    [RP_HEAD_SOME_ID] = {"",
                         "id requestid reference ref number no nr customerid contactid subject"},
    [RP_HEAD_CUSTOMER_SIDE] = {"", "customer user human client input request context issue "
                                   "problem kunde cliente"},
    [RP_HEAD_AGENT_SIDE] = {"", "agent assistant support bot output target resolution solution "
                                "publicreply"},
    [RP_HEAD_SUBJECT] = {"", "subject title summary betreff"},
    [RP_HEAD_IS_CUSTOMER] = {"", RP_CUSTOMER_FLAGS},
    [RP_HEAD_IS_AGENT] = {"", RP_AGENT_FLAGS},
};

rp_name rp_heading_name(rp_span cell) {
    rp_span name = rp_span_cut(&cell, '(');
    return rp_name_of(name.length ? name : cell);
}

/* "Our answer", "Suggested reply", "FAQ question". */
static bool ends_like(rp_heading heading, const rp_name *name) {
    enum { LONGEST = 24 };
    rp_span whole = rp_span_of(name->text);
    if (whole.length > LONGEST) return false;
    if (heading == RP_HEAD_CUSTOMER_SIDE)
        return rp_span_ends(whole, "question") || rp_span_ends(whole, "query");
    return heading == RP_HEAD_AGENT_SIDE &&
           (rp_span_ends(whole, "answer") || rp_span_ends(whole, "reply") ||
            rp_span_ends(whole, "response"));
}

/* Exports often say whose field it is: "message_body", "Comment date", "Ticket Description". */
size_t rp_heading_rank(rp_heading heading, const rp_name *name) {
    enum { PREFIXED = 1000 };
    static const char *const owners[] = {"message", "comment", "msg", "ticket"};
    size_t rank = rp_name_rank(name, headings[heading].names);
    if (heading == RP_HEAD_CONVERSATION || heading == RP_HEAD_SOME_ID) return rank;
    for (size_t i = 0; !rank && i < RP_COUNT(owners); i++) {
        if (!rp_span_starts(rp_span_of(name->text), owners[i])) continue;
        rp_name own = rp_name_of(rp_span_of(name->text + strlen(owners[i])));
        rank = rp_name_rank(&own, headings[heading].names);
        /* A ticket's date or subject is second best beside a message's own. */
        if (rank && strcmp(owners[i], "ticket") == 0) rank += PREFIXED;
    }
    return rank ? rank : PREFIXED * (size_t)ends_like(heading, name);
}

const char *rp_heading_word(rp_heading heading) {
    return headings[heading].word;
}

const char *rp_heading_option(const riposte_read_options *options, rp_heading heading) {
    const char *const given[RP_HEADINGS] = {options->conversation_column, options->text_column,
                                            options->role_column,         options->time_column,
                                            options->private_column,      options->author_column,
                                            options->question_column,     options->answer_column};
    return given[heading];
}

int rp_column_named(const rp_row *header, const char *given) {
    rp_name wanted = rp_name_of(rp_span_of(given));
    int found = RP_NO_COLUMN;
    for (int column = (int)header->count - 1; column >= 0; column--) {
        rp_span cell = rp_cell(header, column);
        if (rp_span_is(cell, given)) return column;
        if (*wanted.text && strcmp(rp_name_of(cell).text, wanted.text) == 0) found = column;
    }
    return found;
}

size_t rp_judge_log_header(const void *options, const rp_row *row) {
    enum { GIVEN = 4 };
    bool has[RP_HEADINGS] = {0};
    size_t score = 0;
    for (int column = 0; column < (int)row->count; column++) {
        rp_name name = rp_heading_name(rp_cell(row, column));
        bool known = false;
        for (int heading = 0; heading < RP_HEADINGS; heading++)
            if (rp_heading_rank(heading, &name) && !has[heading]) has[heading] = known = true;
        score += known;
    }
    for (int heading = 0; heading < RP_HEADINGS_WITH_OPTIONS; heading++) {
        const char *given = rp_heading_option(options, heading);
        if (given && !rp_is_digit(*given) && rp_column_named(row, given) != RP_NO_COLUMN)
            score += GIVEN;
    }
    /* One such word alone may well be a cell of data, unless it names the text. */
    return score > 1 || has[RP_HEAD_TEXT] || has[RP_HEAD_QUESTION] || has[RP_HEAD_TRANSCRIPT]
               ? score
               : 0;
}
