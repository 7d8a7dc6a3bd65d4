"""The options that say who plans, and the asking of a question."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, Literal

from beanchain.cli import streams
from beanchain.cli.choosing import Person
from beanchain.cli.declaring import Option
from beanchain.errors import Declined

if TYPE_CHECKING:
    from beanchain.chain import Trail
    from beanchain.workspace import Workspace


@dataclass(frozen=True)
class Planning:
    planner: Annotated[
        Literal["auto", "builtin", "model"],
        Option(help="auto is the built-in planner, then a model if you have set one up."),
    ] = "auto"
    model: Annotated[
        str | None,
        Option(metavar="PROVIDER:NAME", help="The model; from openai, ollama or anthropic."),
    ] = None
    base_url: Annotated[str | None, Option(metavar="URL", help="The model's server.")] = None
    private: Annotated[
        bool, Option("--private", help="Send the model no rows or figures from the ledger.")
    ] = False
    show_prompts: Annotated[
        bool, Option("--show-prompts", help="Print all that is sent to the model, on stderr.")
    ] = False
    max_calls: Annotated[
        int | None, Option(min=1, metavar="N", help="The most model calls for one question.")
    ] = None
    samples: Annotated[
        int | None,
        Option(min=1, metavar="N", help="Ask the model for each step N times, and vote."),
    ] = None
    one_step: Annotated[
        bool, Option("--one-step", help="The model writes no query, and one operation at a time.")
    ] = False

    def flags(self) -> dict[str, Any]:
        """The settings that these options lay over the user's."""
        return {
            "model": self.model,
            "base_url": self.base_url,
            "private": self.private or None,
            "max_calls": self.max_calls,
            "samples": self.samples,
            "one_step": self.one_step or None,
        }

    def ask(self, workspace: "Workspace", question: str) -> "Trail":
        from beanchain.chain import Trail
        from beanchain.planners import choice

        question = streams.decoded(question.encode("utf-8", "surrogateescape"))
        person = Person(workspace) if streams.is_interactive() else None
        choose = person.choose if person else None
        show_prompt = streams.tell if self.show_prompts else None
        try:
            trail = choice.ask(workspace, question, self.planner, choose, show_prompt)
            return person.in_place_of(trail) if person else trail
        except Declined as refusal:
            return Trail(
                status="declined",
                question=question,
                planner="builtin" if self.planner == "auto" else self.planner,
                today=workspace.today,
                reason=refusal.reason,
                hint=refusal.hint,
            )
