"""Data inside a note: front matter, Dataview's fields, DnD UI Toolkit's fences and Fantasy Statblocks."""

import re

from rollfor.dice import evaluate
from rollfor.errors import RollforError
from rollfor.sheets.documents import load_yaml
from rollfor.sheets.draft import Draft, save_of
from rollfor.sheets.markdown.mentions import SKILLS
from rollfor.sheets.markdown.outline import Block
from rollfor.sheets.plain import is_character, read_data
from rollfor.sheets.plain.skills import read_skills
from rollfor.sheets.spellings import keyed
from rollfor.sheets.values import Data, dig, mapping, records, required_whole, text_of, whole
from rollfor.sheets.vocabulary import Vocabulary

_TEMPLATE = re.compile(r"\{\{ *frontmatter\.([\w.-]+) *\}\}")
_REFERENCE = re.compile(r"frontmatter\.([\w.-]+)")
_INLINE_FIELD = re.compile(r"\b(\w{1,40}):: ?([+-]?\d{1,9})(?= *(?:[)\]]|$))", re.M)
_QUERY = re.compile(r"(\+?)`=([^`\n]{0,40}this\.[^`\n]{1,200})`")
_PLAIN_FENCES = ("yaml", "yml", "json")
_TOOLKIT_DEFAULT_BONUS = 2


def yaml_object(text: str, words: Vocabulary) -> Data:
    return mapping(next(iter(load_yaml(text, words)), None))


def with_queries_answered(text: str, front_matter: Data) -> str:
    """Dataview's `=this.dex + this.prof` as the number that Obsidian shows, if the dice parser can tell."""
    fields = front_matter | dict(_INLINE_FIELD.findall(text))
    variables = {key.lower(): n for key, value in fields.items() if (n := whole(value)) is not None}

    def answer(query: re.Match[str]) -> str:
        try:
            number = evaluate(query[2].lower().replace("this.", "@"), variables)
        except RollforError:
            return query[0]
        return f"{number:+}" if query[1] else str(number)

    return _QUERY.sub(answer, text)


def stat_blocks(blocks: list[Block], front_matter: Data, words: Vocabulary) -> list[Data]:
    """The fences that each hold a whole character."""
    fences = [
        (_fence if block.language == "statblock" else _plain_fence)(block, front_matter, words)
        for block in blocks
        if block.language in ("statblock", *_PLAIN_FENCES)
    ]
    return [data for data in fences if is_character(data, words)]


def read_fences(blocks: list[Block], front_matter: Data, draft: Draft, words: Vocabulary) -> None:
    """The toolkit's `proficiencies` are saves in an `ability` fence and skills in a `skills` fence."""
    for language in ("ability", "skills"):
        fences = [_fence(block, front_matter, words) for block in blocks if block.language == language]
        if any(fence != fences[0] for fence in fences):
            raise RollforError(f"It has several different `{language}` blocks. Keep one character to a note.")
        if fences and language == "ability":
            _read_ability_fence(fences[0], draft, words)
        elif fences:
            read_data(fences[0], draft, words)
    for block in blocks:
        if block.language in _PLAIN_FENCES and (data := _plain_fence(block, front_matter, words)):
            if not is_character(data, words):
                among_skills = any(map(SKILLS.search, block.context()[-1:]))
                read_skills({"skills": data} if among_skills else data, draft, words)
        elif block.language in ("healthpoints", "badges", "stats"):
            data = _plain_fence(block, front_matter, words)
            labelled = {text_of(item.get("label")): item.get("value") for item in records(data.get("items"))}
            read_data({"hp": data.get("health"), "level": keyed(labelled).get("level")}, draft, words)


def assume_toolkit_bonus(blocks: list[Block], draft: Draft) -> None:
    if any(block.language == "skills" for block in blocks) and not (
        draft.proficiency_bonus or draft.level or draft.classes
    ):
        draft.proficiency_bonus = _TOOLKIT_DEFAULT_BONUS
        draft.warnings.append("It gives no level or proficiency bonus; +2 was used, as the toolkit does.")


def _fence(block: Block, front_matter: Data, words: Vocabulary) -> Data:
    filled = _TEMPLATE.sub(lambda found: text_of(dig(front_matter, found[1])) or "unknown", block.text)
    return {
        key: dig(front_matter, found[1]) if (found := _REFERENCE.fullmatch(text_of(value))) else value
        for key, value in yaml_object(filled, words).items()
    }


def _plain_fence(block: Block, front_matter: Data, words: Vocabulary) -> Data:
    """A fence that can't be read matters only if it names a skill."""
    try:
        return _fence(block, front_matter, words)
    except RollforError:
        if block.language in _PLAIN_FENCES and words.skills_in(block.text):
            raise
        return {}


def _read_ability_fence(fence: Data, draft: Draft, words: Vocabulary) -> None:
    draft.scores = {}  # The front matter may hold base scores, which this block then raises.
    read_data({"abilities": fence.get("abilities"), "saves": fence.get("proficiencies")}, draft, words)
    for bonus in records(fence.get("bonuses")):
        source = text_of(bonus.get("name")) or "Bonus"
        ability = words.ability(text_of(bonus.get("target")))
        if ability not in draft.scores:
            draft.unapplied.append((source, "a bonus to no known ability"))
            continue
        value, modifies = required_whole(bonus.get("value"), f"{source}'s value"), bonus.get("modifies")
        if not modifies or modifies == "score":
            draft.scores[ability] += value
        if modifies != "score":
            draft.add_bonus(save_of(ability), source, value)
        if not modifies:
            # The toolkit's manual names only the save, but its code raises the score too.
            draft.warnings.append(
                f"{source} raises both {ability.title()} and its save, as the toolkit shows it. "
                "For one alone, add `modifies: score` or `modifies: saving_throw`."
            )
