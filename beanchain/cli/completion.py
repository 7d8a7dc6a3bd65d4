from typing import Annotated, Literal

from beanchain.cli import exits, streams
from beanchain.cli.declaring import Argument


def completion(shell: Annotated[Literal["bash", "zsh", "fish"], Argument("bash|zsh|fish")]) -> int:
    """Print the script that makes Tab complete commands, options and files.

    Examples:
      eval "$(beanchain completion bash)"    # in ~/.bashrc
      eval "$(beanchain completion zsh)"     # in ~/.zshrc, after compinit
      beanchain completion fish > ~/.config/fish/completions/beanchain.fish
    """
    from click.shell_completion import BashComplete, FishComplete, ZshComplete

    from beanchain.cli.app import program

    completer = {"bash": BashComplete, "zsh": ZshComplete, "fish": FishComplete}[shell]
    streams.write(completer(program, {}, "beanchain", "_BEANCHAIN_COMPLETE").source())
    return exits.ANSWERED
