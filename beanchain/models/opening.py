"""The model that the settings name."""

from collections.abc import Callable

from beanchain.models.endpoint import find_endpoint
from beanchain.models.exchange import Model
from beanchain.settings import Settings


def open_model(settings: Settings, show_prompt: Callable[[str], None] | None = None) -> Model:
    """Nothing is sent yet. `show_prompt` is given each request just before it goes."""
    endpoint = find_endpoint(settings)
    from beanchain.models.client import HttpModel  # httpx takes a fifth of a second to import

    return HttpModel(endpoint, settings, show_prompt)
