import pytest


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_each_shell_gets_its_script(process, shell):
    script = process(_BEANCHAIN_COMPLETE=f"source_{shell}").out
    assert f"_BEANCHAIN_COMPLETE=complete_{shell}" in script


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("beanchain sch", "schema"),
        ("beanchain ask --tod", "--today"),
        ("beanchain ask -f mark", "markdown"),
        ("beanchain ask mai", ""),  # so that the shell offers files
    ],
)
def test_tab_offers_commands_options_and_values(process, typed, offered):
    asked = {"COMP_WORDS": typed, "COMP_CWORD": str(typed.count(" "))}
    assert process(_BEANCHAIN_COMPLETE="complete_bash", **asked) == (0, f"{offered}\n", "")
