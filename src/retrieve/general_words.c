#include "retrieve/general_words.h"

static const char *const general[] = {
    /* English */
    " a able about above actually after again ago all almost already also always am an and"
    " another any anybody anyone anything anyway anywhere are aren around as ask asked asking"
    " assist at away back bad be because been before being best better between big both but by"
    " call called came can cannot check come comes coming could couldn day days did didn"
    " different do does doesn doing don done down during each eight else enough even ever"
    " every everyone everything far feel few find fine first five for found four from get gets"
    " getting give given go goes going gone good got great had has hasn have haven having he"
    " hello help her here hers hey hi him his hoping how however i if im in interested into is"
    " isn it its just keep kind know last least less let like little long look looking lot"
    " made make makes making many may maybe me mean might mine more most much must my myself"
    " name near need needed needs never new next nice nine no none not nothing now of off oh"
    " ok okay old on once one only or other others our out over own people person place please"
    " pls possible put question quite rather really right said same say see seems send seven"
    " several shall she should show since six so some somebody someone something somewhere"
    " soon still such sure take tell ten than thank thanks that the their them then there"
    " these they thing things think this those though thought three through time to today told"
    " tomorrow tonight too tried try trying two under until up upon us use used using very"
    " want wanted wants was wasn way we week well went were what when where whether which"
    " while who whom whose why will wish with within without won wondering work working works"
    " would wouldn year years yes yesterday yet you your yours  dont cant ive u ur",
    /* German */
    " aber alle als also am an auch auf aus bei bin bis bitte brauche da danke dann das dass"
    " dem den der des die doch du ein eine einem einen einer es etwas frage für geht gerne"
    " gibt gut guten habe haben hallo hat helfen heute hier hilfe ich ihnen ihr ihre im ist ja"
    " jetzt kann kannst kein keine können machen mal man mehr mein meine meinem meinen meiner"
    " mich mir mit möchte muss nach nein nicht noch nur ob oder schon sehr sein sich sie sind"
    " soll tag über um und uns vom von vor wann war warum welche wenn wer werden wie wir wird"
    " wo wurde zu zum zur",
    /* French */
    " ai aide aider au aussi avec avez avoir besoin bien bonjour c ce cette comment d dans de"
    " des du elle en est et été être faire fait il j je l la le les m ma mais merci mes moi"
    " mon n ne non nous ou où oui par pas peut peux plaît plus pour pourquoi pouvez qu quand"
    " que quel quelle qui s sans se si sont suis sur très tu un une veux voudrais votre vous y"
    " à ça",
    /* Spanish and Portuguese */
    " ajuda al algo ayuda bom buenas buenos como cómo con cual cuál cuando cuándo da del dia"
    " días dónde el ela ele em es esta está este estoy eu favor foi gracias ha hacer hay hola"
    " isso las lo los mais más meu mi minha mis muito muy na não necesito obrigado olá onde os"
    " para pero pode por porque posso preciso puede puedo qual quando qué quero quiero sí sim"
    " su tem tengo tenho tiene um uma una você ya yo é",
    /* Italian and Dutch */
    " abbiamo alla anche ancora avete bisogno dei fare ha hai il loro nel nostro più posso quale"
    " quando quanto questa questo sei sia suo sua tuo tua vi voglio al als bij dan dank even geen"
    " hebben hem hij hoi kunnen mij moet nog om ons onze ook uit uw waarom wanneer we wel wij wordt"
    " aiuto buongiorno che chi ci ciao cosa della di dove e gli grazie ho io mia mio per"
    " perché può sono vorrei è aan bedankt dat deze dit een graag heb heeft het hoe ik jullie"
    " kan kunt maar met mijn naar niet op te van voor waar wat wil zijn",
    /* Russian */
    " а бы в вас вы где да для есть за здравствуйте и из к как какой когда ли меня мне могу"
    " можно мой моя мы на не нет но нужно о по пожалуйста почему привет с спасибо у хочу"
    " что это я",
    /* Chinese */
    " 一下 一个 不 不能 为什么 也 了 什么 他 以 会 你 你们 你好 可以 吗 吧 呢 和 哪"
    " 哪里 啊 在 多少 好 好的 如何 就 帮 怎么 怎么办 您 您好 想 我 我们 我想 我的 我要"
    " 是 有 没 没有 的 知道 能 要 请 请问 谁 谢谢 还 这 这个 那 都 问题 需要",
    /* Japanese */
    " あり ありがとう い いる お か が ください こと この こんにちは さ し した して する"
    " たい た て で でき です と どう どこ な ない に の は へ ます ま せん も を ん"
    " 何 私 教え"};

riposte_status rp_general_words(rp_pool *pool, rp_numbering *features, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    rp_spans words = {0};
    uint32_t number;
    for (size_t i = 0; i < RP_COUNT(general); i++)
        RP_TRY(rp_split_on_spaces(&scratch, general[i], &words, error));
    for (size_t i = 0; i < words.count; i++) {
        uint64_t hash = rp_hash(words.items[i].text, words.items[i].length);
        RP_TRY(rp_numbering_add(pool, features, rp_feature(hash, RP_WORD), &number, error));
    }
    return RIPOSTE_OK;
}
