#include "text/privacy/cues.h"

#include <string.h>

const rp_cue_list rp_cue_lists[] = {
    {RP_CUE_GREETING | RP_CUE_NOT_NAME,
     " hi hello hey heya hiya howdy greetings morning afternoon evening hallo moin servus morgen"
     " abend bonjour bonsoir salut hola días tardes noches olá oi ciao salve buongiorno buonasera"
     " hoi hej hei moi cześć witaj witam ahoj szia merhaba selam halo hai chào здравствуйте привет"
     " вітаю γεια שלום היי مرحبا مرحباً أهلا أهلاً سلام नमस्ते 您好 你好 こんにちは 안녕하세요 สวัสดี "},
    {RP_CUE_GREETING | RP_CUE_NEEDS_NAME | RP_CUE_NOT_NAME,
     " dear liebe lieber geehrte geehrter cher chère estimado estimada querido querida prezado"
     " prezada caro gentile beste geachte уважаемый уважаемая sayın عزيزي عزيزتي 尊敬 亲爱 "},
    {RP_CUE_THANKS | RP_CUE_NOT_NAME,
     " thanks thx sorry apologies congrats congratulations cheers welcome danke dank merci gracias"
     " obrigado obrigada grazie bedankt tack takk dziękuję спасибо شكرا شكراً תודה 谢谢 感谢 "},
    {RP_CUE_TITLE, " mr mrs ms mx miss dr prof herr herrn frau mme mlle monsieur madame sr sra"
                   " srta señor señora senhor senhora signor signora dhr mevrouw meneer "},
    {RP_CUE_TITLE_AFTER, " 先生 女士 小姐 様 さま さん 殿 님 씨 "},
    {RP_CUE_NOT_NAME,
     " i we you he she they it me us him her them a an the this that these those there here my our"
     " your his their and or but so if as at by for from in of on to with is are was were be been"
     " am do does did can could would should have has had not no yes yeah yep nope ok okay oh ah"
     " wow well sure please pls again too also still just now then today very really how what when"
     " where why who which all both everyone everybody team folks guys friend friends sir madam"
     " customer support good great fine glad perfect unfortunately however absolutely"
     " certainly wrong incorrect invalid correct different same short long weak case-sensitive"
     " reset blank ja nein leider gerne bitte zusammen sie ihr ihre ihren ihrem ihrer ihnen oui"
     " non tous sí claro todos usted sim não да нет вы вас вам ваш 的 是 请 您 你 我 各位 客 お客"
     " お客様 お客さま 皆 皆様 皆さま 皆さん 奥 仕様 同様 模様 多様 疲れ 苦労 고객 고객님 회원님 "
     "선생님 사장님"
     " 손님 날씨 ลูกค้า "},
    {RP_CUE_CALENDAR,
     " monday tuesday wednesday thursday friday saturday sunday mondays fridays"
     " tuesdays wednesdays thursdays saturdays sundays"
     " january february march april may june july august"
     " september october november december christmas easter birthday holidays english "},
    {RP_CUE_NAME, " name surname nom prénom nombre nome naam namn navn imię имя 名字 姓名 名前 氏名"
                  " 이름은 "},
    {RP_CUE_IS, " is 's was : = ： ist lautet est es é è är er 是 为 は "},
    {RP_CUE_CALLED,
     " heiße heisse appelle llamo chamo chiamo heet heter nazywam зовут اسمي שמי 我叫"
     " 叫 ชื่อ "},
    {RP_CUE_AM, " 'm am im bin suis soy sou sono jestem 我是 "},
    {RP_CUE_MY, " my mein meine meinem meinen meiner mon ma mi meu minha mia mio mijn mitt моё мое "
                "我的 私 제 "},
    {RP_CUE_YOUR, " your the this that ihre ihr deine dein die der das votre ton ta le la su tu el"
                  " seu sua tuo il uw je ваш 您的 你的 的 "},
    {RP_CUE_SECRET, " password passcode passphrase username login gamertag nickname handle passwort"
                    " benutzername passe identifiant contraseña usuario senha пароль логин 密码"
                    " 用户名 パスワード "},
    {RP_CUE_LABEL,
     " order ticket case booking reservation confirmation reference ref locator invoice account "
     "acct"
     " tracking claim policy member membership pin cvv ending id zip postcode bestellung"
     " bestellnummer auftrag rechnung kundennummer commande facture dossier pedido factura ordine"
     " bestelling zamówienie заказ заказа طلب 订单 订单号 注文 주문 "},
    {RP_CUE_NUMBER, " number no nr num code nummer numéro número numero номер 号 番号 번호 "},
    {RP_CUE_ERROR, " error errors fehler erreur erro errore ошибка version 错误 エラー "},
    {RP_CUE_STREET, " street road rd avenue ave boulevard blvd ln crescent terrace parkway pkwy"
                    " highway hwy "},
    {RP_CUE_STREET_IF_CAPITALISED,
     " st dr drive lane way court ct place pl square sq close circle"
     " gardens grove row hill trail plaza mews straße strasse str weg "},
    {RP_CUE_STREET_FIRST, " rue avenue boulevard chemin impasse allée calle avenida carrera paseo"
                          " rua viale piazza corso ul ulica ул улица проспект jalan "},
    {RP_CUE_HOUSE, " 号 號 号楼 室 弄 丁目 番地 号室 "},
    {RP_CUE_CLOSING | RP_CUE_NOT_NAME,
     " regards sincerely faithfully wishes cheers thanks best warmly yours grüße grüßen gruß grüsse"
     " cordialement saludos saludo atentamente atenciosamente saluti groet groeten pozdrawiam"
     " уважением "},
    {RP_CUE_BEFORE_CLOSING, " kind kindest warm warmest many all the with and & mit freundlichen"
                            " freundliche viele beste liebe bien un cordiali met vriendelijke с "},
    {RP_CUE_GERMAN, " und nicht ich wir sie ihre ihr ihnen ihren ihrer bitte ist mein meine meinen"
                    " wird wurde für eine einen auf dein deine dir kann wie "},
    {RP_CUE_MENU, " click tap select choose open press > → "},
    {RP_CUE_FIELD, " user url link name email e-mail number numbers phone address unk redacted"
                   " person date "},
    {RP_CUE_NAME_PARTICLE, " van von de der den da di del la le bin al "},
    {RP_CUE_SURNAME,
     " 王 李 张 張 刘 劉 陈 陳 杨 楊 黄 黃 赵 趙 吴 吳 周 徐 孙 孫 马 朱 胡 郭 何 "
     "林 高 罗 郑 鄭 梁 宋 唐 许 許 韩 邓"
     " 冯 曹 彭 曾 肖 田 董 潘 袁 蔡 蒋 余 杜 叶 程 魏 苏 吕 丁 卢 姚 沈 钟 姜 崔 "
     "谭 陆 范 汪 廖 石 金 贾 夏 邹 孟 欧 歐 诸 傅 韦 熊 秦 邱 尹 薛 闫 雷 侯 龙 史 陶 黎"
     " 贺 顾 毛 郝 龚 邵 戴 严 覃 武 莫 孔 汤 "},
    {RP_CUE_PERSON,
     " friend wife husband son daughter mother father mom mum dad brother sister"
     " colleague neighbour neighbor named boyfriend girlfriend fiance fiancé fiancee fiancée aunt"
     " uncle cousin niece nephew grandma grandpa grandmother grandfather grandson granddaughter"
     " roommate flatmate coworker boss freund freundin kollege kollegin mann sohn tochter mutter"
     " vater bruder schwester nachbar nachbarin ami amie mari femme fils fille amigo amiga esposo"
     " esposa marido hijo hija "},
    {RP_CUE_THING, " plan app page tab button menu icon section key edition "},
    {RP_CUE_DIGIT,
     " zero one two three four five six seven eight nine null eins zwei zwo drei vier"
     " fünf sechs sieben acht neun zéro deux trois quatre cinq sept huit neuf cero uno"
     " dos tres cuatro cinco seis siete ocho nueve "},
    {0, NULL}};

bool rp_list_holds(const char *words, rp_span lower) {
    const char *end = words + strlen(words);
    for (const char *at = words + 1; lower.length && at < end; at++) {
        at = memmem(at, (size_t)(end - at), lower.text, lower.length);
        if (!at) return false;
        if (at[-1] == ' ' && at[lower.length] == ' ') return true;
    }
    return false;
}

uint32_t rp_cues_of(rp_span lower, uint32_t wanted) {
    uint32_t cues = 0;
    for (const rp_cue_list *list = rp_cue_lists; list->words; list++)
        if (list->cues & wanted && rp_list_holds(list->words, lower)) cues |= list->cues & wanted;
    return cues;
}
