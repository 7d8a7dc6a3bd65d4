from tests.cli import picture, reference


def test_the_help_in_the_manual_is_current():
    page = reference.PAGE.read_text(encoding="utf-8")
    assert page == reference.remade(page), "Run: python -m tests.cli.reference"


def test_the_picture_is_of_todays_trail():
    stored = picture.PICTURE.read_text(encoding="utf-8")
    assert stored == picture.drawn(), "Run: python -m tests.cli.picture"
