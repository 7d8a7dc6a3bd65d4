import pytest


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_each_shell_gets_its_script(beanchain, shell):
    assert f"_BEANCHAIN_COMPLETE={shell}_complete" in beanchain("completion", shell).out


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("beanchain sch", "plain,schema"),
        ("beanchain ask --tod", "plain,--today"),
        ("beanchain ask -f mark", "plain,markdown"),
        ("beanchain ask mai", "file,mai"),
    ],
)
def test_tab_offers_commands_options_values_and_files(process, typed, offered):
    asked = {"COMP_WORDS": typed, "COMP_CWORD": str(typed.count(" "))}
    assert process(_BEANCHAIN_COMPLETE="bash_complete", **asked) == (0, f"{offered}\n", "")
