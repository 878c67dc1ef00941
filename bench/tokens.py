"""Turns finished replies into the tokens that are scored, close to the DSTC6 organisers'."""

import html
import re


def reply_tokens(text: str) -> str:
    text = html.unescape(text).replace("\u2019", "'")
    text = re.sub(r"https?://\S+", " <URL> ", text)
    text = re.sub(r"\s*[*^~-]\s?[A-Za-z]{2,10}\s*(?=(<URL>)?\s*$)", " ", text)
    text = re.sub(r"@customer|@\d+", " <USER> ", text)
    text = re.sub(r"\+?\d[\d -]{5,}\d", " <NUMBERS> ", text)
    found = re.findall(r"<[A-Z]+>|[@#]?\w+(?:-\w+)*|'\w+|\.{2,}|[^\w\s]", text)
    return " ".join(t if re.fullmatch(r"<[A-Z]+>", t) else t.lower() for t in found)
