from tests.ops import reference


def test_the_reference_is_current():
    current = reference.PAGE.read_text(encoding="utf-8") == reference.page()
    assert current, "Remake docs/operations.md with: python -m tests.ops.reference"
