"""An optional language model behind any OpenAI-compatible endpoint. Nearly free to import."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rollfor.referee.llm.model import LanguageModel

__all__ = ["ModelFailed", "config_path", "configured"]


class ModelFailed(Exception):
    """The model gave nothing usable. The message is a sentence for the user, and never holds the key."""


def config_path() -> Path:
    """The user's own settings. A relative folder is passed over, since it could lie in a shared campaign."""
    folders = (Path(os.environ.get(name, "")) for name in ("XDG_CONFIG_HOME", "APPDATA"))
    folder = next((folder for folder in folders if folder.is_absolute()), None)
    return (folder or Path.home() / ".config") / "rollfor" / "config.toml"


def configured() -> LanguageModel | None:
    """The model that the environment or the user's config file names, if either does."""
    if not os.environ.get("ROLLFOR_LLM_URL") and not os.access(config_path(), os.F_OK):
        return None
    from rollfor.referee.llm.model import LanguageModel
    from rollfor.referee.llm.settings import read_settings

    settings = read_settings(config_path())
    return LanguageModel(settings) if settings else None
