import json

from beanchain.query.as_json import json_schema
from tests.query import reference


def test_the_manual_and_the_schema_are_up_to_date():
    assert reference.PAGE.read_text("utf-8") == reference.page()
    assert json.loads(reference.SCHEMA.read_text("utf-8")) == json.loads(json.dumps(json_schema()))
