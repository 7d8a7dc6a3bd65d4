"""What a server has said that it does not take, and a request's body without that."""

import json

from beanchain.models.exchange import Json
from beanchain.models.failures import Failure
from beanchain.models.providers import Provider

_ABOUT_THE_SCHEMA = r"response_format|output_config|schema|grammar"
# Once so many are refused and none was ever taken, the server has no schemas at all.
_SCHEMAS_TRIED = 2


class Refusals:
    """Each reply is checked here too, so even the schema can be done without."""

    def __init__(self, provider: Provider) -> None:
        self._provider = provider
        self._parameters: set[str] = set()
        self._schemas: set[str] = set()
        self._takes_schemas = False

    def applied(self, body: Json, schema: Json) -> Json:
        for parameter, change in self._provider.fallbacks.items():
            if parameter in self._parameters:
                body = change(body)
        return body if self._sends(schema) else self._provider.without_schema(body)

    def accepted(self, schema: Json) -> None:
        self._takes_schemas |= self._sends(schema)

    def learn(self, failure: Failure, body: Json, schema: Json) -> bool:
        """Whether the failure names something that the next try can do without."""
        if failure.status not in (400, 422) or failure.says("context"):
            return False
        for parameter, change in self._provider.fallbacks.items():
            if failure.says(rf"\b{parameter}\b") and change(body) != body:
                self._parameters.add(parameter)
                return True
        # The effort stands beside Anthropic's schema, and is the user's to change.
        if self._sends(schema) and failure.says(_ABOUT_THE_SCHEMA) and not failure.says("effort"):
            self._schemas.add(json.dumps(schema))
            return True
        return False

    def _sends(self, schema: Json) -> bool:
        has_none = len(self._schemas) >= _SCHEMAS_TRIED and not self._takes_schemas
        return not has_none and json.dumps(schema) not in self._schemas
