import pytest

from beanchain.errors import Problem
from beanchain.settings import load_settings, remember_alias


@pytest.fixture
def settings_file(tmp_path, monkeypatch):
    path = tmp_path / "settings.toml"
    monkeypatch.setenv("BEANCHAIN_SETTINGS", str(path))
    return path


def test_the_environment_comes_before_the_file(settings_file, monkeypatch):
    settings_file.write_text('fiscal_year_start = 4\ndate_order = "dmy"\n', encoding="utf-16")
    monkeypatch.setenv("BEANCHAIN_FISCAL_YEAR_START", "7")
    settings = load_settings()
    assert (settings.fiscal_year_start, settings.date_order) == (7, "dmy")


@pytest.mark.parametrize(
    ("text", "said"),
    [("fiscal_year_start = 13", "fiscal_year_start"), ("colour = 1", "colour"), ("= 1", "TOML")],
)
def test_a_mistake_names_the_file_and_the_key(settings_file, text, said):
    settings_file.write_text(text)
    with pytest.raises(Problem) as caught:
        load_settings()
    assert said in caught.value.reason
    assert str(settings_file) in caught.value.reason


@pytest.mark.parametrize(
    ("text", "allowed"),
    [
        ('date_order = "ymd"', 'Set date_order to "dmy" or "mdy".'),
        ('effort = "most"', '"low", "max", "medium"'),
        ("fiscal_year_start = 13", 'from 1 to 12, or a day up to the 28th as "MM-DD"'),
        ('fiscal_year_start = "04-31"', "up to the 28th"),
        ("memory_mib = 8", "a whole number from 16 up"),
        ("model_retries = 11", "a whole number from 0 to 10"),
        ("temperature = 3", "a number from 0 to 2"),
        ('cache = "sometimes"', "true or false"),
        ("model = 4", "a text in quotes"),
        ("version = 2", "Set version to 1."),
        ("[aliases]\ntreats = 1", "a table of texts"),
        ("colour = 1", "The settings are: version, fiscal_year_start"),
    ],
)
def test_a_refused_setting_names_what_is_allowed(settings_file, text, allowed):
    settings_file.write_text(text)
    with pytest.raises(Problem) as caught:
        load_settings()
    assert allowed in caught.value.hint


def test_so_does_a_refused_variable(monkeypatch):
    monkeypatch.setenv("BEANCHAIN_DATE_ORDER", "ymd")
    with pytest.raises(Problem, match=r'BEANCHAIN_DATE_ORDER .* "dmy" or "mdy"'):
        load_settings()


def test_a_named_file_that_is_missing_is_an_error(settings_file):
    with pytest.raises(Problem, match="no settings file"):
        load_settings()


@pytest.mark.parametrize(
    "before",
    [None, "# mine\ndate_order = 'dmy'", "# mine\n[aliases]  # words\ntreats = 'Expenses:Food'\n"],
)
def test_an_alias_is_added_and_the_rest_of_the_file_is_kept(settings_file, before):
    settings_file.unlink(missing_ok=True)
    if before:
        settings_file.write_text(before)
    remember_alias('the "big" day', "#wedding")
    assert load_settings().aliases['the "big" day'] == "#wedding"
    assert all(line in settings_file.read_text() for line in (before or "").splitlines())


def test_an_alias_that_cannot_be_added_leaves_the_file_alone(settings_file):
    settings_file.write_text(before := "aliases = { treats = 'Expenses:Food' }\n")
    with pytest.raises(Problem, match="yourself"):
        remember_alias("gas", "Expenses:Fuel")
    assert settings_file.read_text() == before
