import openpyxl
import pytest

from analysis.sorts.card_files import read_cards
from analysis.sorts.files import read_merges, read_sort
from analysis.sorts.names import categories
from crawler.errors import UserError

ROWS = [("1", "Käse", "Food"), ("1", "Cat", "Pets"), ("1", "Dog", "Pets"), ("2", "Käse", "All"), ("2", "Cat", "All")]
LISTS = [("1", "Food", ["Käse"]), ("1", "Pets", ["Cat", "Dog"]), ("2", "All", ["Cat", "Käse"])]


@pytest.fixture
def file(tmp_path):
    def write(text, name="sort.csv", encoding="utf-8"):
        (tmp_path / name).write_text(text, encoding=encoding)
        return tmp_path / name

    return write


def lists_of(sort):
    return [
        (sort.participants[own.participant], own.name, [sort.cards[card] for card in own.cards]) for own in sort.lists
    ]


@pytest.mark.parametrize(
    ("header", "row", "encoding"),
    [
        ("participant,card,group", "{0},{1},{2}", "utf-8"),
        ("Our sort\n\nGROUP;Card;Respondent", "{2};{1}  ;{0}\n;;", "cp1252"),
        ("card_id,card_label,category_id,category_label,user_id", "7,{1},3,{2},{0}", "utf-8-sig"),
        ("participant\tcard index\tcard label\tcategory label\tcomplete", "{0}\t7\t{1}\t{2}\tyes", "utf-16"),
    ],
)
def test_each_tools_layout_gives_the_same_sort_in_any_order(file, header, row, encoding):
    imported = read_sort(file("\n".join([header, *(row.format(*cells) for cells in ROWS[::-1])]), encoding=encoding))
    assert lists_of(imported.sort) == LISTS
    assert imported.notes == ["1 participant left cards unsorted, which count as together with no other."]


@pytest.mark.slow
def test_a_workbook_is_read_too(tmp_path):
    book = openpyxl.Workbook()
    for row in [("Participant", "Card", "Category"), *((int(who), card, group) for who, card, group in ROWS)]:
        book.active.append(row)
    book.save(tmp_path / "sort.xlsx")
    assert lists_of(read_sort(tmp_path / "sort.xlsx").sort) == LISTS


def test_unsorted_cards_and_unfinished_people_make_no_groups_and_namesakes_stay_apart(file):
    rows = ["1,a,Other,1,yes", "1,b,Other,2,yes", "1,c,,3,yes", "1,d,,,yes", "1,e,Unsorted,0,yes", "2,a,X,1,no"]
    imported = read_sort(file("\n".join(["participant,card,group,group id,complete", *rows])))
    assert lists_of(imported.sort) == [("1", "", ["c"]), ("1", "Other", ["a"]), ("1", "Other", ["b"])]
    assert imported.sort.cards == list("abcde")
    assert imported.notes[0].startswith("Left out 1 participant")


def test_spellings_of_a_card_are_one_unless_somebody_had_both(file):
    rows = "1,Cat,A\n2,Cat,A\n3,CAT,A\n1,IT,B\n1,It,A"
    assert read_sort(file(f"participant,card,group\n{rows}")).sort.cards == ["Cat", "IT", "It"]


def test_spellings_of_one_persons_group_are_one_group(file):
    sort = read_sort(file("participant,card,group\n1,a,PETS\n1,b,Pets\n1,c,Pets\n2,a,pets")).sort
    assert lists_of(sort) == [("1", "Pets", ["a", "b", "c"]), ("2", "pets", ["a"])]


@pytest.mark.parametrize("header", ["list,member", "list name,user", "group,card"])
def test_any_lists_are_read_with_each_as_a_person(file, header):
    sort = read_sort(file(f"{header}\nRowers,ann\nRowers,bo\nPress,bo")).sort
    assert [own[1:] for own in lists_of(sort)] == [("Press", ["bo"]), ("Rowers", ["ann", "bo"])]
    assert len(sort.participants) == 2


def test_merges_come_from_the_export_or_from_a_table(file):
    sort = read_sort(file("participant,card,group,standardized category\n1,a,Pets,Animals\n2,b,Beasts,Animals")).sort
    assert [named.name for named in categories(sort)] == ["Animals"]
    assert read_merges(file("Name;Merged\nPets;Animals\nFood;")) == {"Pets": "Animals"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("participant,card\n1,a", "has no column group"),
        ("participant,card,group\n1,a,X\n,b,X", "line 3 names no participant"),
        ("participant,card,group\n1,a,\n1,b,", "holds no finished sort"),
        ("participant,question,card,group\n1,q,a,X\n1,r,b,X", "with --question. It has: q and r"),
        ("name,card,group\nann,a,X\nann,b,X\nbo,a,X\nbo,b,Y", "line 4 repeats “a” in “X”.*participant"),
        ("participant,card,group\n" + "".join(f"1,c{card},X\n" for card in range(501)), "501 different cards"),
    ],
    ids=range(6),
)
def test_a_file_that_cannot_be_read_says_why(file, text, message):
    with pytest.raises(UserError, match=message):
        read_sort(file(text))


@pytest.mark.parametrize(
    ("name", "text"), [("a.txt", "Bins, large\n\n Tax \nTax"), ("a.csv", "Id;Card\n1;Bins, large\n2;Tax")]
)
def test_cards_are_read_from_lines_or_a_column(file, name, text):
    assert read_cards(file(text, name)) == ["Bins, large", "Tax"]


@pytest.mark.parametrize("header", ["", "card\n", "Card label\n", "Our cards\n\nCard\n"])
@pytest.mark.parametrize(("written", "card"), [("Term dates", "Term dates"), ('"Tax, rates"', "Tax, rates")])
def test_cards_in_a_csv_of_one_column_keep_all_their_words(file, header, written, card):
    assert read_cards(file(f"{header}Bulky items\n{written}\n")) == ["Bulky items", card]


@pytest.mark.parametrize("mark", ",;|")
def test_below_a_lone_heading_no_mark_cuts_a_card(file, mark):
    assert read_cards(file(f"card\nBins{mark} glass\nParking\n")) == [f"Bins{mark} glass", "Parking"]


@pytest.mark.slow
def test_a_card_in_a_workbook_is_as_its_cell_shows_it(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Card"], ["Offers"], [0.2]):
        book.active.append(row)
    book.active["A3"].number_format = "0%"
    book.save(tmp_path / "cards.xlsx")
    assert read_cards(tmp_path / "cards.xlsx") == ["Offers", "20%"]


@pytest.mark.parametrize(
    ("heading", "values", "finished"),
    [
        ("Completed", ("1", "0"), ["A"]),
        ("complete", ("WAHR", "FALSCH"), ["A"]),
        ("Status", ("0", "0"), ["A", "B"]),  # Qualtrics writes that for an ordinary response.
    ],
)
def test_a_column_that_says_who_completed_may_hold_any_words_for_true_and_false(file, heading, values, finished):
    rows = [f"{who},{card},All,{value}" for who, value in zip("AB", values, strict=True) for card in ("Cat", "Dog")]
    assert read_sort(file("\n".join([f"participant,card,group,{heading}", *rows]))).sort.participants == finished


def test_one_participant_is_not_split_by_how_their_number_is_written(file):
    rows = [("1.0", *ROWS[0][1:]), ("１", *ROWS[1][1:]), *ROWS[2:]]
    assert lists_of(read_sort(file("\n".join(["participant,card,group", *map(",".join, rows)]))).sort) == LISTS
