"""Foundry VTT's dnd5e actors. Their stored totals are stale, and their values precede active effects."""

import re

from rollfor.errors import RollforError
from rollfor.sheets.draft import (
    HALF,
    PROFICIENT,
    RANK_NAMES,
    UNTRAINED,
    Draft,
    Possession,
    modifier_of,
    save_of,
    usual_bonus,
)
from rollfor.sheets.foundry.effects import (
    active_effects,
    attunement,
    changes_of,
    effect_name,
    item_name,
    system_of,
)
from rollfor.sheets.foundry.formulas import Values
from rollfor.sheets.scores import require_scores
from rollfor.sheets.values import (
    Data,
    dig,
    listed,
    mapping,
    records,
    required_whole,
    shown,
    text_of,
    truth,
    whole,
)
from rollfor.sheets.vocabulary import Vocabulary

_SKILLS = {
    "acr": "acrobatics",
    "ani": "animal handling",
    "arc": "arcana",
    "ath": "athletics",
    "dec": "deception",
    "his": "history",
    "ins": "insight",
    "itm": "intimidation",
    "inv": "investigation",
    "med": "medicine",
    "nat": "nature",
    "prc": "perception",
    "prf": "performance",
    "per": "persuasion",
    "rel": "religion",
    "slt": "sleight of hand",
    "ste": "stealth",
    "sur": "survival",
}
# Any other tool's key begins its name.
_TOOL_STEMS = {
    "thief": "thieves",
    "navg": "navigator",
    "card": "playing card",
    "chess": "dragonchess",
    "panflute": "pan flute",
}
_FEATURE_FLAGS = {
    "jackOfAllTrades": "Jack of All Trades",
    "remarkableAthlete": "Remarkable Athlete",
    "reliableTalent": "Reliable Talent",
    "halflingLucky": "Halfling Lucky",
    "diamondSoul": "Diamond Soul",
}
_ATHLETIC = ("strength", "dexterity", "constitution")
_GEAR = ("weapon", "equipment", "consumable", "tool", "loot", "backpack", "container")
_ABOUT_CHECKS = re.compile(
    r"(skills|abilities|tools|bonuses\.abilities|rolls\.ability)\.(?!.*(passive|\.dc))"
    r"|flags\..*(skill|ability\.(check|save|all)|advantage\.all)"
)


def is_actor(data: Data) -> bool:
    system = system_of(data)
    return isinstance(system.get("abilities"), dict) and bool(
        data.keys() & {"items", "prototypeToken", "token"}
    )


def read_actor(actor: Data, words: Vocabulary) -> Draft:
    game = text_of(dig(actor, "_stats.systemId") or dig(actor, "flags.exportSource.system")) or "dnd5e"
    # A pack may leave out the skills that are at their defaults. Other games have keys of their own.
    keys = mapping(system_of(actor).get("skills")).keys()
    if game != "dnd5e" or not (keys >= {"prc", "itm", "slt"} or (keys and keys <= _SKILLS.keys())):
        raise RollforError(
            "This Foundry actor isn't a dnd5e character with skills. Export a character or an NPC."
        )
    return _ActorReader(actor, words).read()


class _ActorReader:
    def __init__(self, actor: Data, words: Vocabulary) -> None:
        self.actor = actor
        self.words = words
        self.system = system_of(actor)
        self.items = records(actor.get("items"))
        self.effects = active_effects(actor)
        self.values = Values(self.system, changes_of(self.effects))
        self.draft = Draft(name=text_of(actor.get("name")), exhaustive=True)

    def read(self) -> Draft:
        self._read_level()
        self._read_scores()
        self._read_skills()
        self._read_tools()
        self._read_flags()
        self._read_possessions()
        self._read_state()
        for key, changes in self.values.changes.items():
            if _ABOUT_CHECKS.match(key):
                self.draft.unapplied += [(change.source, f"changes {key}") for change in changes]
        self.draft.unapplied += self.values.unapplied
        return self.draft

    def _items(self, kind: str) -> list[Data]:
        return [item for item in self.items if item.get("type") == kind]

    def _read_level(self) -> None:
        for item in self._items("class"):
            name, system = text_of(item.get("name")), system_of(item)
            levels = required_whole(system.get("levels"), f"{name}'s level")
            self.draft.classes[name] = self.draft.classes.get(name, 0) + levels
            identifier = text_of(system.get("identifier")) or name.lower().replace(" ", "-")
            self.values.variables[f"classes.{identifier}.levels"] = levels
            for step in records(system.get("advancement")):
                scale = mapping(dig(step, "configuration.scale"))
                reached = [whole(dig(scale, f"{level}.value")) for level in range(1, min(levels, 30) + 1)]
                for value in filter(None, reached):
                    self.values.variables[
                        f"scale.{identifier}.{text_of(dig(step, 'configuration.identifier'))}"
                    ] = value
        level = sum(self.draft.classes.values())
        if self.actor.get("type") != "npc" and not level:
            raise RollforError(
                "This Foundry actor has no class, so no level. Add its class and export it again."
            )
        challenge = whole(dig(self.system, "details.cr")) or 0
        bonus = int(self.values.changed("attributes.prof", usual_bonus(max(level, challenge))))
        self.draft.proficiency_bonus = bonus
        self.values.variables |= {
            "details.level": level,
            "details.cr": challenge,
            "prof": bonus,
            "attributes.prof": bonus,
        }

    def _read_scores(self) -> None:
        keys = {key: ability for key in self.system["abilities"] if (ability := self.words.ability(key))}
        for key, ability in keys.items():
            stored = required_whole(dig(self.system, f"abilities.{key}.value"), f"{ability.title()}'s score")
            self._set_score(key, ability, stored)
            path = f"abilities.{key}.max"
            self.values.variables[path] = int(self.values.changed(path, whole(dig(self.system, path)) or 20))
        for key, ability in keys.items():
            self._set_score(
                key, ability, int(self.values.changed(f"abilities.{key}.value", self.draft.scores[ability]))
            )
        require_scores(self.draft.scores, self.words)
        for key, ability in keys.items():
            self.draft.train(save_of(ability), self.values.rank(f"abilities.{key}.proficient"))
            self._add_bonus([ability], f"abilities.{key}.bonuses.check", f"abilities.{key}.check.roll.bonus")
            self._add_bonus(
                [save_of(ability)], f"abilities.{key}.bonuses.save", f"abilities.{key}.save.roll.bonus"
            )
        self._add_bonus(["checks"], "bonuses.abilities.check", "rolls.ability.check.bonus")
        self._add_bonus(["saves"], "bonuses.abilities.save", "rolls.ability.save.bonus")
        self._add_bonus(list(self.words.skills), "bonuses.abilities.skill", "rolls.ability.skill.bonus")

    def _set_score(self, key: str, ability: str, score: int) -> None:
        self.draft.scores[ability] = score
        self.values.variables |= {f"abilities.{key}.value": score, f"abilities.{key}.mod": modifier_of(score)}

    def _read_skills(self) -> None:
        least = max(self.values.rank(f"rolls.ability.{kind}.proficiency") for kind in ("check", "skill"))
        for key, stored in (dict.fromkeys(_SKILLS) | self.system["skills"]).items():
            label = text_of(mapping(stored).get("label")) or text_of(key)
            skill = self.words.skill(_SKILLS.get(key, label))
            if not skill:
                self.draft.unknown_skills.append(label)
                continue
            self.draft.train(skill, max(least, self.values.rank(f"skills.{key}.value")))
            swaps = [change.value for change in self.values.changes.pop(f"skills.{key}.ability", [])]
            named = [text_of(mapping(stored).get("ability")), *swaps][-1]
            if named and not self.words.ability(named):
                raise RollforError(
                    f"{skill.title()} uses {shown(named)}, which these rules lack. Change it in Foundry."
                )
            self.draft.skill_abilities[skill] = self.words.ability(named) or self.words.skills[skill]
            self._add_bonus([skill], f"skills.{key}.bonuses.check", f"skills.{key}.roll.bonus")
            if whole(dig(stored, "roll.mode")) or whole(dig(stored, "roll.min")):
                self.draft.unapplied.append((skill.title(), "is set to roll in a special way"))
        for key, custom in mapping(dig(self.actor, "flags.skill-customization-5e")).items():
            if whole(dig(custom, "skill-bonus")):
                self.draft.unapplied.append(
                    ("The Skill Customization module", f"a bonus on {_SKILLS.get(key)}")
                )

    def _read_tools(self) -> None:
        for key in listed(dig(self.system, "traits.toolProf.value")):
            if tool := self._tool(text_of(key)):
                self.draft.train(tool, PROFICIENT)
        for key in mapping(self.system.get("tools")):
            if tool := self._tool(key):
                self.draft.train(tool, self.values.rank(f"tools.{key}.value"))
                self._add_bonus([tool], f"tools.{key}.bonuses.check", f"tools.{key}.roll.bonus")
        for item in self._items("tool"):
            rank = system_of(item).get("proficient")
            if (tool := self.words.tool(text_of(item.get("name")))) and rank in list(RANK_NAMES):
                self.draft.train(tool, rank)

    def _tool(self, key: str) -> str | None:
        stem = _TOOL_STEMS.get(key, key)
        return next(
            (tool for tool in self.words.rules.tools if len(stem) > 3 and tool.startswith(stem)), None
        )

    def _read_flags(self) -> None:
        flags = set()
        for flag, feature in _FEATURE_FLAGS.items():
            changes = self.values.changes.pop(f"flags.dnd5e.{flag}", [])
            values = [dig(self.actor, f"flags.dnd5e.{flag}"), *(change.value or True for change in changes)]
            if truth(values[-1]):
                flags.add(flag)
                self.draft.features.append(Possession(feature))
        if "diamondSoul" in flags:
            for ability in self.words.abilities:
                self.draft.train(save_of(ability), PROFICIENT)
        # Foundry decides by a world setting that no export holds; the class's edition is the best sign of it.
        legacy = all(text_of(dig(system_of(item), "source.rules")) != "2024" for item in self._items("class"))
        if "remarkableAthlete" in flags:
            edition = "2014" if legacy else "2024"
            self.draft.warnings.append(
                f"Remarkable Athlete was counted by the {edition} rules, as its class is."
            )
        bonus = self.draft.proficiency_bonus or 0
        for skill, ability in self.draft.skill_abilities.items():
            if self.draft.ranks[skill] >= PROFICIENT:
                continue
            if "remarkableAthlete" in flags and legacy and ability in _ATHLETIC:
                self.draft.ranks[skill] = UNTRAINED
                self.draft.add_bonus(skill, _FEATURE_FLAGS["remarkableAthlete"], (bonus + 1) // 2)
            elif "jackOfAllTrades" in flags:
                self.draft.train(skill, HALF)

    def _read_possessions(self) -> None:
        for item in self.items:
            name, system = item_name(item), system_of(item)
            if item.get("type") == "feat":
                self.draft.features.append(Possession(name))
            elif item.get("type") in _GEAR:
                equipped = bool(system.get("equipped")) and item["type"] != "consumable"
                self.draft.inventory.append(
                    Possession(name, "", equipped, attunement(item), keep_unknown=True)
                )
        for owner, effect in self.effects:
            statuses = listed(effect.get("statuses")) or [dig(effect, "flags.core.statusId")]
            if owner is None and any(statuses):
                self.draft.conditions.append(effect_name(effect))
            elif mapping(owner).get("type", "spell") == "spell" and self.words.rules.effect_named(
                effect_name(effect)
            ):
                self.draft.effects.append(effect_name(effect))

    def _read_state(self) -> None:
        details, attributes = mapping(self.system.get("details")), mapping(self.system.get("attributes"))
        races = [item.get("name") for item in self._items("race")] or [details.get("race")]
        backgrounds = [item.get("name") for item in self._items("background")] or [details.get("background")]
        self.draft.race = text_of(races[0])
        self.draft.backgrounds = [name for name in map(text_of, backgrounds) if name]
        self.draft.xp = whole(dig(details, "xp.value")) if self.draft.classes else None
        self.draft.inspiration = bool(attributes.get("inspiration"))
        self.draft.set_exhaustion(whole(attributes.get("exhaustion")))
        self.draft.hp_current = whole(dig(attributes, "hp.value"))
        self.draft.hp_max = whole(dig(attributes, "hp.max")) or max(
            self._hit_points(), self.draft.hp_current or 0
        )

    def _hit_points(self) -> int:
        """Newer versions store each level's hit die, not the maximum."""
        total = 0
        for item in self._items("class"):
            system = system_of(item)
            die = whole(text_of(system.get("hitDice") or dig(system, "hd.denomination"))[1:]) or 0
            for step in records(system.get("advancement")):
                for gain in mapping(step.get("value")).values() if step.get("type") == "HitPoints" else []:
                    total += die if gain == "max" else die // 2 + 1 if gain == "avg" else whole(gain) or 0
        if not total:
            return 0
        per_level, overall = (
            self.values.added_up(self.values.formulas(f"attributes.hp.bonuses.{kind}"))
            for kind in ("level", "overall")
        )
        each_level = self.values.variables["abilities.con.mod"] + per_level
        return total + self.values.variables["details.level"] * each_level + overall

    def _add_bonus(self, targets: list[str], *paths: str) -> None:
        for source, formula in (term for path in paths for term in self.values.formulas(path)):
            value = self.values.evaluated(formula)
            if value is None:
                aim = targets[0] if len(targets) == 1 else "skills"
                self.draft.unapplied.append((source, f"adds {shown(formula)} to {aim}"))
                continue
            for target in targets:
                self.draft.add_bonus(target, source, value)
