#include "text/privacy/people.h"

enum { MOST_NAME_WORDS = 3, MOST_WORDS_BETWEEN = 5 };

static const char given_names[] =
    " aaron abdul abigail adam adrian ahmad ahmed aisha alan albert alberto alejandro alessandro"
    " alex alexander alexandra alice alicia alison amanda amelia amina amir amit amy ananya andre"
    " andrea andreas andrew andy angela anil anita anjali ann anna anne annie anthony antoine arjun"
    " ashley barbara becky ben benjamin beth betty bob brad brandon brenda brett brian brittany"
    " bruce bruno bryan caleb camille carl carla carlos carmen carol caroline catherine charles"
    " charlie chiara chloe chris christina christine christoph christopher cindy claire clara"
    " claudia colin connor craig cynthia dan dana daniel daniela danielle danny darren dave david"
    " debbie deborah deepak denise dennis derek diana diane dmitri donald donna doug dylan eduardo"
    " edward elena elizabeth ellen ellie emily emma eric erica erik erin ethan eva evan fatima "
    "felix"
    " fernando fiona francesca francesco fred gabriel gabriela gareth gary gavin gemma george"
    " giovanni giulia giuseppe gloria greg hannah hans harry hassan heather helen henry hiroshi"
    " hugo ian ibrahim igor imran ingrid irina isaac isabel isabella ivan jackie jacob jake james"
    " jamie jane janet jared jasmine jason javier jeff jen jenna jennifer jenny jens jeremy jerry"
    " jess jesse jessica jill jim jimmy joan joanna joanne joão joe joel john jon jonas jonathan"
    " jorge joseph josh joshua judy julia julian julie julien justin jürgen karen karim karl kate"
    " katharina katherine kathy katie keith kelly ken kenji kevin kim kimberly klaus kofi kristen"
    " kumar kwame kyle larry lars laura lauren layla leah lena leo liam linda lindsay lisa liz"
    " lorenzo luca lucas lucia lucía lucy luis lukas luke maggie manuel marc marcus margaret maria"
    " maría marie mario markus marta martha martin mary matt matteo matthew matthias maya megan"
    " mehmet melanie melissa michael michelle miguel mike mohamed mohammed molly monica muhammad"
    " mustafa nadia nancy natalia natalie natasha nathan neha neil nick nicolas nicole nina noah"
    " nora olga oliver olivia omar oscar owen pablo pam pamela paolo patricia patrick paul paula"
    " pedro pete peter petra phil philip pierre piotr pooja priya rachel rafael rahul raj rajesh"
    " ravi rebecca ricardo richard rick robert roberto roger rohan ron ross ruth ryan sabine sally"
    " sam samantha samuel sandra sanjay sara sarah scott sean sebastian sergei sergio shannon"
    " sharon shawn silvia simon sofia sonia sophia sophie stacy stefan stephanie stephen steve"
    " steven stuart sunil susan sven tanya tara ted teresa terry theresa thomas tiffany tim timothy"
    " tina tobias todd tom tomasz tony tracy travis trevor tyler valentina valerie vanessa"
    " veronica vicky victor vikram vincent walter wendy william wolfgang yuki yusuf zach zainab zoe"
    " алексей анна дмитрий елена иван ирина мария наталья ольга сергей ";

static const char departments[] =
    " accounts admin billing care claims compliance department desk dispatch engineering finance"
    " fraud hr legal logistics maintenance management marketing office operations payments"
    " product relations reservations returns sales security service services shipping staff"
    " support team warehouse buchhaltung technik vertrieb comptabilité facturación ventas ";

static const char pronouns[] = " someone somebody anyone anybody nobody one each either nothing"
                               " something everything anything otherwise hopefully ";

static const char roles[] =
    " adviser advisor agent associate attendant colleague courier driver engineer lead manager rep"
    " representative specialist supervisor teammate technician kollege kollegin techniker collègue"
    " conseiller conseillère technicien colega compañero compañera técnico collega коллега"
    " менеджер ";

bool rp_is_given_name(rp_span lower) {
    return rp_list_holds(given_names, lower);
}

bool rp_stands_as_thing(const rp_item *item) {
    const rp_item *before = item - 1 - (rp_is_mark(item - 1, ".") && rp_key_is(item - 2, "st"));
    return rp_list_holds(" the your my our a an their st saint san santa são fort lake port ",
                         before->key);
}

/* spoke with; passed your case on to; ask */
static bool follows_handing_over(const rp_item *name) {
    if (rp_list_holds(" ask asked asking cc cc'd copied pinged tell told ", name[-1].key) ||
        (rp_key_is(name - 1, "in") && rp_list_holds(" looped looping ", name[-2].key)))
        return true;
    if (rp_key_is(name - 1, "by")) return rp_list_holds(" approved handled ", name[-2].key);
    if (!rp_list_holds(" to with à con com ", name[-1].key)) return false;
    if (rp_list_holds(" speak spoke spoken speaking talk talked talking chatted checked hablé"
                      " hablado falei ",
                      name[-2].key))
        return true;
    for (const rp_item *at = name - 2; name - at <= MOST_WORDS_BETWEEN && !rp_is_pause(at); at--)
        if (rp_list_holds(" assigned assigning escalated escalating forwarded forwarding handed"
                          " handing passed passing reassigned transmis ",
                          at->key))
            return true;
    return false;
}

/* from our billing team; in accounts; , our manager */
static bool precedes_post(const rp_item *end) {
    bool apposed = rp_is_comma(end) && rp_list_holds(" our my your ", end[1].key);
    if (!apposed && !rp_list_holds(" from in aus vom du de ", end->key)) return false;
    for (const rp_item *at = end + 1; at - end < MOST_WORDS_BETWEEN && rp_is_word(at); at++) {
        if (rp_list_holds(apposed ? roles : departments, at->key)) return true;
        if (at > end + 1 && at->cues & RP_CUE_NOT_NAME) break;
    }
    return false;
}

/* will call; is looking; meldet sich */
static bool precedes_deed(const rp_item *end) {
    const rp_item *verb = end + rp_list_holds(" te le vous lhe ti ", end->key);
    if (rp_list_holds(" handles meldet ruft kümmert rappellera contactera llamará"
                      " contactará ligará richiamerà belt перезвонит свяжется ",
                      verb->key))
        return true;
    if (!rp_list_holds(" will 'll is 's has can should ", end->key)) return false;
    verb = end + 1 + rp_list_holds(" be also then personally ", end[1].key);
    return rp_list_holds(" call calling called ring phone email emailed contact contacting reach"
                         " reaching follow handle handling look looking visit write ",
                         verb->key) ||
           (rp_list_holds(" get in take on ", verb->key) &&
            rp_list_holds(" back in touch over care leave holiday vacation ", verb[1].key));
}

static bool may_name_person(const rp_item *item) {
    return rp_is_word(item) && item->capitals == RP_CAPITALISED &&
           !(item->cues & (RP_CUE_NOT_NAME | RP_CUE_THING));
}

bool rp_stands_as_person(const rp_item *item) {
    if (!may_name_person(item) || item[-1].proper) return false;
    const rp_item *end = item + 1;
    while (end - item < MOST_NAME_WORDS && may_name_person(end)) end++;
    bool placed = (!rp_has_capital(item - 1) && rp_list_holds(roles, item[-1].key)) ||
                  follows_handing_over(item) || precedes_post(end) || precedes_deed(end);
    if (!placed || rp_stands_as_thing(item) || rp_list_holds(departments, end->key)) return false;
    for (const rp_item *at = item; at < end; at++)
        if (rp_list_holds(departments, at->key) || rp_list_holds(pronouns, at->key) ||
            rp_list_holds(roles, at->key))
            return false;
    /* "Ask Oke to ring": the first word is the sentence's, and has its capital from that. */
    return !item->opens || end == item + 1 || !follows_handing_over(item + 1);
}
