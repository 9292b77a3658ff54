"""A Markdown document as plain lines, tables and fences, each under the headings that lead to it."""

import html
import re

from markdown_it import MarkdownIt
from markdown_it.token import Token
from msgspec import Struct

from rollfor.names import fold
from rollfor.sheets.values import text_of

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?\n)(?:---|\.\.\.)[ \t]*(?:\n|$)", re.S)
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->|%%.{0,5000}?%%", re.S)
_WIKI_LINK = re.compile(r"(!?)\[\[(?:[^\[\]|\n]{0,200}\|)?([^\[\]|\n]{0,200})\]\]")
_PLUGIN_CODE = re.compile(r"(INPUT|VIEW|BUTTON)\[|\$?=")
_BOX_SIDES = str.maketrans("│║┃\t", "||||")
_RULE = re.compile(r"[\s|:+=_─-╿-]*")
_DATA_FENCES = ("ability", "skills", "statblock", "yaml", "yml", "json", "healthpoints", "badges", "stats")
# Plain text, admonitions, and whatever another plugin names for a part of a sheet. The rest is code.
_TEXT_FENCE = re.compile(r"^(|te?xt|plaintext|markdown|md)$|^ad-|skill|abilit|attribute|character|sheet")


class Heading(Struct, frozen=True):
    level: int
    text: str
    place: int


class Block(Struct):
    """A line, a table (`rows`) or a fence of data (`language`)."""

    headings: tuple[Heading, ...]
    # The line that introduces the list or table, and the items that this one is nested in.
    captions: tuple[str, ...] = ()
    text: str = ""
    rows: list[list[str]] = []
    language: str = ""
    is_heading: bool = False

    def context(self) -> list[str]:
        """What the block is about, from the outside in. The document's title says nothing of that."""
        titles = [heading.text for heading in self.headings if heading.place or len(heading.text.split()) < 3]
        return [fold(text) for text in (*titles, *self.captions)]


def split_front_matter(text: str) -> tuple[str, str]:
    found = _FRONT_MATTER.match(text)
    return (found[1], text[found.end() :]) if found else ("", text)


def outline(text: str) -> list[Block]:
    text = _WIKI_LINK.sub(lambda link: "" if link[1] else link[2], _COMMENT.sub("", text))
    builder = _Outline()
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    # A sheet copied from a chat or a manual stands inside a `markdown` fence.
    tokens = [
        inner
        for token in parser.parse(text)
        for inner in (parser.parse(token.content) if token.info.strip() in ("markdown", "md") else [token])
    ]
    for previous, token in zip([None, *tokens], tokens, strict=False):
        builder.take(token, previous)
    return builder.blocks


class _Outline:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.headings: tuple[Heading, ...] = ()
        self.count = 0
        self.caption = ""
        # The first line of each list item that is open.
        self.items: list[str] = []

    def take(self, token: Token, previous: Token | None) -> None:
        if token.type == "list_item_open":
            self.items.append("")
        elif token.type == "list_item_close":
            self.items.pop()
        elif token.type == "hr" or (
            token.type in ("bullet_list_close", "ordered_list_close") and not self.items
        ):
            self.caption = ""
        elif token.type == "table_open":
            self.blocks.append(Block(self.headings, self._captions()))
        elif token.type == "table_close":
            self.caption = ""
        elif token.type == "tr_open":
            self.blocks[-1].rows.append([])
        elif token.type == "inline" and previous:
            self._take_inline(token, previous)
        elif token.type in ("fence", "code_block"):
            language = re.sub(r"^(dnd|rpg)[ -]", "", token.info.strip().lower())
            if language in _DATA_FENCES:
                self.blocks.append(Block(self.headings, self._captions(), token.content, language=language))
            elif _TEXT_FENCE.search(language):
                self._take_lines(
                    re.sub(r"[*`]" if language.startswith("ad-") else r"\*\*", "", token.content)
                )
        elif token.type == "html_block":
            self._take_lines(_html_text(token.content))

    def _take_inline(self, token: Token, opener: Token) -> None:
        text = _plain(token)
        if opener.type in ("th_open", "td_open"):
            self.blocks[-1].rows[-1].append(text_of(text.replace("\n", " ")))
        elif opener.type != "heading_open" or (opener.markup in "-=" and ("\n" in text or ":" in text)):
            # A rule typed straight under a paragraph makes it a heading by accident.
            self._take_lines(text, bold=re.match(r"\*\*[^*]+\*\* *(\n|$)", token.content) is not None)
        else:
            level = int(opener.tag[1])
            heading = Heading(level, text_of(text), self.count)
            self.count += 1
            self.headings = (*(outer for outer in self.headings if outer.level < level), heading)
            self.caption = ""
            self.blocks.append(Block(self.headings, text=heading.text, is_heading=True))

    def _take_lines(self, text: str, bold: bool = False) -> None:
        table = None
        for raw in text.split("\n"):
            if _RULE.fullmatch(raw):
                continue
            line = text_of(raw.strip().translate(_BOX_SIDES))
            if line.startswith("|") and line.count("|") > 2:
                if table is None:
                    table = Block(self.headings, self._captions())
                    self.blocks.append(table)
                table.rows.append([cell.strip() for cell in line.removesuffix("|")[1:].split("|")])
                continue
            table = None
            line = re.sub(r"^\[![\w|-]+\][+-]? ?|^[-•] (?=\D)", "", line.strip("| "))
            titled = (bold or line.isupper()) and not re.search(r"[\d:,]", line)
            introduces = len(line) < 80 and (titled or line.endswith(":"))
            if introduces and not self.items:
                self.caption = ""
            self.blocks.append(Block(self.headings, self._captions(), line))
            if self.items and not self.items[-1]:
                self.items[-1] = line
            elif not self.items and introduces:
                self.caption = line
            bold = False

    def _captions(self) -> tuple[str, ...]:
        return tuple(text for text in (self.caption, *self.items) if text)


def _plain(inline: Token) -> str:
    parts, struck = [], False
    for child in inline.children or []:
        if child.type in ("s_open", "s_close"):
            struck = child.type == "s_open"
        elif child.type in ("softbreak", "hardbreak") or re.match(r"<br\b", child.content, re.I):
            parts.append("\n")
        elif child.type == "html_inline" and "checkbox" in child.content:
            parts.append("[x]" if re.search(r"\bchecked", child.content) else "[ ]")
        elif not struck and (
            child.type == "text" or (child.type == "code_inline" and not _PLUGIN_CODE.match(child.content))
        ):
            parts.append(child.content)
    return "".join(parts).replace("**", "")


def _html_text(markup: str) -> str:
    markup = re.sub(
        r"<tr\b(?:(?!<tr\b).)*?</tr>", lambda row: " ".join(row[0].split()) + "|\n", markup, flags=re.S | re.I
    )
    markup = re.sub(r"<t[dh]\b[^<>]*>", "|", markup, flags=re.I)
    markup = re.sub(r"<(?:/p|/li|/div|/h\d)\b[^<>]*>", "\n", markup, flags=re.I)
    return html.unescape(re.sub(r"<[^<>]*>", " ", markup)).replace("**", "")
