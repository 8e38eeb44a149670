from datetime import date, time
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from studysite.questions.task import Task
from studysite.questions.typed.grading import is_correct

DAYS = "How many days do you have to appeal?"
FEE = "What is the fee for a licence?"


def task_of(key, question="?", language="en", tolerance=0):
    keys = (key,) if isinstance(key, str) else tuple(key)
    return Task("q", question, "typed", (), keys, (), Decimal(tolerance), True, False, language)


def check(task, right, wrong):
    assert [answer for answer in right + wrong if is_correct(task, answer)] == right


@pytest.mark.parametrize(
    ("key", "right", "wrong"),
    [
        ("São Paulo", ["são  paulo.", '"SÃO PAULO"', "Sa\u0303o Paulo"], ["Sao", ""]),
        ("Town Hall", ["Town \u200bHall", "Town\u200bHall", "To\u00adwn Hall\u200e", "\ufeffTown\u00a0Hall"], ["Town"]),
        ("Bür\u00adger\u2060amt", ["Bürgeramt", "„Bürgeramt“"], ["Bürger"]),
        ("Drop-in", ["drop\u2011in", "drop – in"], ["drop"]),
        ("SW1A 1AA", ["sw1a1aa"], ["SW1A 2AA"]),
        ("0800", ["0800"], ["800"]),
        ("020 7946 0000", ["02079460000", "(020) 7946-0000"], ["2079460000", "020 7946 0001"]),
        ("10 Downing Street", ["10 downing street"], ["10", "10 street"]),
        ("25", ["2\u200b5"], ["2 5", "2. 5"]),
    ],
)
def test_text(key, right, wrong):
    check(task_of(key), right, wrong)


@pytest.mark.parametrize(
    ("key", "language", "tolerance", "right", "wrong"),
    [
        ("2.5", "en", 0, ["2,5", "2.50", "2.500"], ["2,500", "25"]),
        ("2.5", "de", 0, ["2,5", "2,500"], ["2.500"]),
        ("1.230", "de", 0, ["1230", "1.230,00", "1 230", "1,230.00"], ["1,23", "1,230", "1.23"]),
        ("1.230", "en", 0, ["1.23", "1,23"], ["1230", "1,230"]),
        ("1,230", "en", 0, ["1230"], ["1.23", "1.230"]),
        ("1250.5", "en", 1, ["1,250", "£1 251.50", "1.250,00"], ["1249", "125", "about", "1.250"]),
        ("0.3", "en", "0.1", ["0.4", ",2", "0,300"], ["0.41", "3"]),
        ("-5", "en", 0, ["−5", "-£5", "£-5"], ["5"]),
    ],
)
def test_the_language_decides_what_a_number_means(key, language, tolerance, right, wrong):
    check(task_of(key, language=language, tolerance=tolerance), right, wrong)


@pytest.mark.parametrize(
    ("key", "question", "right", "wrong"),
    [
        (
            "28",
            DAYS,
            ["28 days", "28days.", "28 Day", "28 calendar days"],
            [
                "28 weeks",
                "not 28",
                "28 or 29",
                "28-29",
                "£28",
                "28%",
                "28 working days",
                "28 appeal",
                "28 days or more",
            ],
        ),
        ("28", "You moved 2 weeks ago. How long do you have, in days?", ["28 days"], ["28 weeks"]),
        ("28", "After some weeks, how many days are left?", ["28 days"], ["28 weeks"]),
        ("28", "How long do you have?", ["28"], ["28 days", "28 not", "28 you"]),
        ("10", "Within how many working days do they reply?", ["10 working days", "10 business days"], ["10 weeks"]),
        (
            "1250",
            FEE,
            ["1,250 pounds", "£1,250.00", "GBP 1250", "1250 GBP", "£1250 pounds", "1250 euros"],
            ["1250p", "1,250 days", "£1250 a week", "£1250m", "1250 million", "over £1250", "no 1250"],
        ),
        ("40", "What does it cost each year, in pounds?", ["£40 a year", "£40/yr", "£40 p.a."], ["$40", "40 years"]),
        ("40", "What is the fee for any number of cars in year one?", ["£40"], ["40 years"]),
        ("£40", FEE, ["40", "40 pounds", "£40.00"], ["€40", "40%", "40 days"]),
        ("£40 per year", FEE, ["£40", "40 pounds annually"], ["£40 per month"]),
        ("£1.5m", FEE, ["£1.5M"], ["£1.5", "1.5"]),
        ("20%", "What is the rate?", ["20", "20 per cent", "20 %"], ["0.2", "£20"]),
        ("20", "What is the rate?", ["20%", "20 percent"], ["0.2"]),
        ("2.5", "How many metres high may a shed be?", ["2.5m", "2,5 meters"], ["2.5 feet", "2.5 km", "2 May"]),
        ("25", "How many square metres may it cover?", ["25 m²", "25 sq m"], ["25 m"]),
        ("4", "How many extra bags may you put out?", ["4 bags", "4 extra bags", "4 bag"], ["4 bins", "4pm"]),
        ("16", "How old must you be?", ["16 years", "16 years old"], ["16 months"]),
        ("28 days", "How long do you have?", ["28", "28 day"], ["28 weeks", "£28"]),
        (["28 days", "4 weeks"], "How long do you have?", ["28", "4 wks"], ["4", "4 days"]),
        (["28", "4 weeks"], DAYS, ["28 days", "4 weeks"], ["4"]),
        ("14", "When you move, how many days do you have?", ["14 days"], ["2pm", "14:00", "14 hrs"]),
        ("12.50", "What is the fee when you pay late?", ["£12.5"], ["12:50", "12.50pm"]),
        ("28", "How long is the notice period (days)?", ["28 days"], ["28 pounds", "£28", "28%"]),
        ("5-11", "What is the age range?", ["5 to 11 years"], ["5 November", "5/11"]),
        ("1/2", "What share?", ["1 / 2"], ["1-2", "1.2"]),
        ("30", "What is the fee for 3 items?", ["£30"], ["30 items"]),
        ("10 working days", "How many days does it take?", ["10"], ["10 weeks"]),
        ("50", "What is the weight limit in pounds?", ["50 lb"], ["50 kg"]),
        ("5-10", DAYS, ["5 to 10 days", "5 – 10"], ["5", "5-11"]),
    ],
)
def test_a_number_may_carry_the_unit_that_is_asked_for(key, question, right, wrong):
    check(task_of(key, question), right, wrong)


def test_units_in_german():
    check(task_of("28", "Wie viele Tage haben Sie Zeit?", "de"), ["28 Tage", "28 Tagen"], ["28 Wochen", "nicht 28"])
    check(task_of("1250", "Wie hoch ist die Gebühr?", "de"), ["1.250 Euro", "1250,- €", "EUR 1.250,00"], ["1,250 €"])


@pytest.mark.parametrize(
    ("key", "right", "wrong"),
    [
        (
            "3 September",
            ["3rd September", "Sept 3", "Sept. 3rd", "the 3rd of Sep", "Friday, 3 September 2027", "03/09", "3.9."],
            ["4 September", "9 March", "September", "3", "3 or 4 September", "not 3 September", "9/3", "13 September"],
        ),
        ("31/01/2027", ["31 January 2027", "2027-01-31", "1/31/27", "31-Jan-27"], ["31 January 2028", "31 January"]),
        ("3. März", ["3.3.", "am 3. Maerz", "03.03.2027"], ["3. Mai"]),
        ("3.9.", ["3. September"], ["9. März"]),
        ("Friday 3 September", ["3 Sep"], ["Monday 3 September", "Friday"]),
        ("April 2027", ["Apr 2027", "04/2027"], ["April", "1 April 2027"]),
        ("Tuesday", ["Tues", "on Tuesdays"], ["Thursday"]),
        ("1 April to 30 September", ["April 1 - Sept 30"], ["1 April"]),
    ],
)
def test_dates(key, right, wrong):
    check(task_of(key), right, wrong)


@pytest.mark.parametrize(
    ("key", "right", "wrong"),
    [
        ("03.09.", ["3. September", "3.9.", "03.09.2027"], ["3:09 Uhr"]),
        ("1.10.", ["1. Oktober"], ["1:10", "1.1.", "1,1"]),
        ("3/9", ["3. September"], ["9. März"]),
    ],
)
def test_a_date_in_figures_is_no_time_and_no_number(key, right, wrong):
    check(task_of(key, "Wann ist die Frist?", "de"), right, wrong)


@pytest.mark.parametrize(
    ("key", "question", "right", "wrong"),
    [
        ("9:30", "?", ["9.30am", "09:30", "at 9:30 a.m.", "9.30", "9 Uhr 30", "0930"], ["9:30pm", "21:30", "9", "930"]),
        ("5pm", "?", ["17:00", "5 PM", "5.00 p.m.", "17 Uhr", "1700 hrs"], ["5am", "5:30pm", "not 5pm", "£17"]),
        ("noon", "?", ["12pm", "12:00", "12 noon", "midday"], ["12am", "midnight"]),
        ("00:00", "?", ["midnight", "12am", "24:00"], ["12pm"]),
        ("9.30", "What time does it open?", ["9:30", "9.30am"], ["9:03", "9.30pm"]),
        ("2.50", FEE, ["2.5"], ["2:50", "2.50am"]),
        ("9am to 5pm", "?", ["9-5pm", "09:00–17:00", "from 9 a.m. until 5 p.m."], ["9am", "9am to 6pm"]),
        ("9 hours", "When must it be done by, in hours?", ["9", "9 h"], ["9am"]),
    ],
)
def test_times_of_day(key, question, right, wrong):
    check(task_of(key, question), right, wrong)


@given(st.dates(date(1990, 1, 1), date(2060, 1, 1)), st.dates(date(1990, 1, 1), date(2060, 1, 1)), st.data())
def test_two_spellings_agree_only_for_one_date(one, other, data):
    spellings = st.sampled_from(["%d %B %Y", "%b %d, %Y", "%Y-%m-%d", "%d/%m/%Y", "%d.%m.%y", "%A %d %b %Y"])
    task = task_of(one.strftime(data.draw(spellings)))
    assert is_correct(task, one.strftime(data.draw(spellings)))
    assert is_correct(task, other.strftime(data.draw(spellings))) == (one == other)


@given(st.tuples(*[st.builds(time, st.integers(0, 23), st.integers(0, 59))] * 2), st.data())
def test_two_spellings_agree_only_for_one_time(times, data):
    one, other = times
    spellings = st.sampled_from(["%H:%M", "%I:%M %p", "%I.%M%p", "%H:%M:%S", "%H.%M Uhr"])
    task = task_of(one.strftime(data.draw(spellings)))
    assert is_correct(task, one.strftime(data.draw(spellings)))
    assert is_correct(task, other.strftime(data.draw(spellings))) == (one == other)


@given(st.text(min_size=1), st.text("0123456789.,:/- £%amptoSe٣²", max_size=14))
def test_any_key_is_its_own_answer_and_any_answer_is_graded(key, answer):
    assert is_correct(task_of(key), key)
    for other_key in ("28", "3 September", "9:30", answer):
        assert is_correct(task_of(other_key, "When?"), answer) in (True, False)


@pytest.mark.parametrize(
    ("key", "question", "language", "right", "wrong"),
    [
        (
            "28",
            DAYS,
            "en",
            ["twenty-eight", "Twenty eight days."],
            ["twenty", "twenty-eight weeks", "not twenty-eight"],
        ),
        ("three", "How many bins?", "en", ["3", "3 bins"], ["30", "thirteen"]),
        ("1", "How many bins?", "en", ["one"], ["no one", "one or two", "none", "one and a half"]),
        ("2100", FEE, "en", ["two thousand one hundred pounds"], ["2 hundred"]),
        ("2300", FEE, "en", ["twenty-three hundred"], ["two three hundred"]),
        ("100", FEE, "en", ["one hundred", "hundred pounds"], ["hundreds", "Hundreds!"]),
        ("1000000", "Wie viele?", "de", ["1.000.000"], ["Millionen"]),
        ("2000000", "Wie viele?", "de", ["zwei Millionen"], []),
        ("2.5", "?", "en", ["two point five"], ["two", "two five"]),
        ("3 September", "When?", "en", ["third of September"], ["fourth of September"]),
        ("2 to 3", DAYS, "en", ["two to three"], ["two"]),
        ("250", "Was kostet es?", "de", ["zweihundertfünfzig Euro"], ["zweihundert"]),
        ("30", "Wie viele Tage?", "de", ["dreißig Tage"], ["dreizehn"]),
        ("1 Woche", "Wie lange?", "de", ["eine Woche", "einer Woche"], ["eine", "keine Woche", "eine halbe Woche"]),
        ("einen Monat", "Wie lange?", "de", ["1 Monat", "ein Monat"], ["eine Woche", "2 Monate"]),
        ("1", "Wie viele Säcke?", "de", ["einen", "eine", "ein"], ["ein paar", "einige", "eine Menge", "ein Dutzend"]),
        ("1", "Welches Zimmer?", "de", ["eins"], ["eine", "eine Treppe", "einer"]),
        ("1 bis 2 Wochen", "Wie lange?", "de", ["eine bis zwei Wochen"], ["eine Woche"]),
        ("1000000", "Was kostet es?", "de", ["eine Million Euro"], ["eine Milliarde"]),
        ("1 week", "How long?", "en", ["a week", "A week."], ["a", "a month", "half a week", "a week or two"]),
        ("1", "How many hours?", "en", ["an hour"], ["a", "an", "a few", "a few hours", "a day", "a half"]),
        ("1", "Which band?", "en", ["one"], ["A", "a band", "A or B"]),
        ("100", FEE, "en", ["a hundred pounds"], ["a pound", "a few hundred"]),
        ("£5 a week", FEE, "en", ["five pounds a week"], ["a week"]),
        ("One Stop Shop", "Where?", "en", ["one stop shop"], ["1", "one"]),
    ],
)
def test_numbers_in_words(key, question, language, right, wrong):
    check(task_of(key, question, language), right, wrong)


def test_an_answer_may_list_keys_that_a_comma_parted():
    check(task_of(["Paris", "Texas"]), ["Paris, Texas", "paris,texas."], ["Paris, France", "Paris, Paris", "Paris,"])
    check(task_of(["1", "200"]), [], ["1,200"])
