import subprocess
import sys

import pytest

from rollfor.errors import RollforError
from rollfor.referee.llm import config_path, configured
from rollfor.referee.llm.settings import Settings

# Nothing here opens a connection.
URL = "http://localhost:8080/v1"
FILE = f'[llm]\nurl = "{URL}"\nmodel = "small"\nkey = "made-up-secret"\ntimeout = 5\n'


@pytest.fixture(autouse=True)
def config(tmp_path, monkeypatch):
    for field in Settings.__struct_fields__:
        monkeypatch.delenv(f"ROLLFOR_LLM_{field.upper()}", raising=False)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    (tmp_path / "rollfor").mkdir()
    return tmp_path / "rollfor" / "config.toml"


def test_there_is_no_default_endpoint_and_asking_loads_nothing(monkeypatch):
    monkeypatch.setenv("ROLLFOR_LLM_KEY", "made-up-secret")
    code = "import sys; from rollfor.referee.llm import configured; print(configured(), *sys.modules)"
    answer, *modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert answer == "None"
    assert [name for name in modules if name.startswith(("httpx", "rollfor.referee.llm."))] == []


@pytest.mark.parametrize("saved", [FILE, "\ufeff" + FILE.replace("\n", "\r\n")])
def test_the_config_file_is_read(config, saved):
    config.write_bytes(saved.encode())
    assert configured().settings == Settings(URL, "small", "made-up-secret", 5)
    assert "secret" not in repr(configured().settings)


def test_the_environment_amends_the_file(config, monkeypatch):
    config.write_text(FILE)
    monkeypatch.setenv("ROLLFOR_LLM_TIMEOUT", "1.5")
    assert configured().settings == Settings(URL, "small", "made-up-secret", 1.5)


def test_the_files_key_does_not_go_to_the_environments_address(config, monkeypatch):
    config.write_text(FILE)
    monkeypatch.setenv("ROLLFOR_LLM_URL", "http://localhost:9090")
    assert configured().settings == Settings("http://localhost:9090")


def test_an_empty_address_turns_the_model_off(config, monkeypatch):
    config.write_text(FILE)
    monkeypatch.setenv("ROLLFOR_LLM_URL", "")
    assert configured() is None


def test_settings_never_come_from_the_current_folder(monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", ".")
    assert config_path().is_absolute()


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("URL", "localhost:8080"),
        ("URL", "http://me:secret@localhost"),
        ("URL", "http://localhost:port"),
        ("KEY", "secret\nmore"),
        ("KEY", "secret’"),
        ("TIMEOUT", "soon"),
        ("TIMEOUT", "0"),
        ("TIMEOUT", "nan"),
    ],
)
def test_a_bad_variable_is_named_but_not_shown(monkeypatch, variable, value):
    monkeypatch.setenv("ROLLFOR_LLM_URL", URL)
    monkeypatch.setenv(f"ROLLFOR_LLM_{variable}", value)
    with pytest.raises(RollforError, match=f"ROLLFOR_LLM_{variable} must be") as refusal:
        configured()
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        (FILE.replace("model", "modle").encode(), "Did you mean model"),
        (FILE.replace("[llm]", "").encode(), "under .llm."),
        (FILE.replace('"made-up-secret"', "made-up-secret").encode(), "not valid TOML"),
        (FILE.replace("= 5", "= true").encode(), "llm.timeout in .* must be a number"),
        (b'[llm]\nmodel = "small"', "has no url"),
        (FILE.encode("utf-16"), "Save it as UTF-8"),
    ],
)
def test_a_mistaken_file_is_refused(config, saved, message):
    config.write_bytes(saved)
    with pytest.raises(RollforError, match=message) as refusal:
        configured()
    assert "made-up-secret" not in str(refusal.value)
