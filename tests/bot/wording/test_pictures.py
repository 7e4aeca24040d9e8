from bot.text import plain
from bot.wording.pictures import describe_report
from engine.values import Annotation, Label, PictureFormula, PictureReport

LABEL = Label("Ohm's law", "Ohm's law", "V=IR", True, "resembles", "Voltage drives current", "")
READING = Annotation("V=IR", "", "V = IR", 0, (LABEL,))
DOUBTFUL = PictureFormula((0, 0, 9, 9), True, "", 0.4, False, READING)
UNREAD = PictureFormula((0, 9, 9, 18), False, "too long", 0, False, None)


def test_a_doubtful_reading_is_shown_and_said_to_be_doubtful():
    said = plain(describe_report(PictureReport(True, "", False, (DOUBTFUL,))))
    assert "I am not sure I read it right. Check this against your picture:\nV=IR" in said
    assert "Resembles Ohm's law" in said


def test_a_page_lists_each_formula_with_its_verdict():
    assert plain(describe_report(PictureReport(False, "a page", True, (DOUBTFUL, UNREAD)), brief=True)) == (
        "I found 2 formulas on this page.\n\n"
        "1. V=IR (not sure I read it right)\nResembles Ohm's law. Meaningful.\n\n"
        "2. I could not read this one.\nNot meaningful: too long."
    )


def test_a_page_without_formulas_says_so():
    assert plain(describe_report(PictureReport(False, "a page", True, ()))).startswith("I found no displayed")
