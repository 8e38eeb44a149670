import datetime as dt

import openpyxl
import pytest

from analysis.communities.link_files import read_timed_links
from crawler.errors import UserError

CLEAN = [("a", "b", "2001-05-14T09:30:00", 1), ("b", "c", "2001-06-02T00:00:00", 1)]


def listed(links):
    ends = links.members[links.sources], links.members[links.targets]
    return list(zip(*ends, links.times.astype(str), links.weights, strict=True))


@pytest.fixture
def read(tmp_path):
    def read(text, name="links.csv"):
        (tmp_path / name).write_text(text)
        return read_timed_links(tmp_path / name)

    return read


@pytest.mark.parametrize(
    "text",
    [
        "source,target,time\na,b,2001-05-14 09:30\nb,c,2001-06-02\n",
        "Our mail\n\nDate;From;To;Subject\n14.05.2001 09:30;a;b;Hello\n;;;\n02.06.2001;b;c;\n",
        "Sender,Recipient,Date,Time\na,b,5/14/2001,9:30 AM\nb,c,6/2/2001,12:00 AM\n",
        "source,target,Delivered on\na,b,14 May 2001 09:30\nb,c,2 June 2001\n",
        "SenderAddress,RecipientAddress,Received\na,b,2001-05-14 09:30\nb;,c,2001-06-02\n",
        "# SNAP\na b 989832600\nb c 991440000\n",
        "% KONECT\na b 1 989832600\nb c 1 991440000\n",
        "a,b,2001-05-14 09:30\nb,c,2001-06-02\n",
        "source,target,time,weight\na,b,2001-05-14 09:30,1\nb,c,2001-06-02,1\nc,c,2001-06-02,1\na,d,2001-06-02,0\n",
    ],
)
def test_a_list_as_people_save_it(read, text):
    assert listed(read(text)) == CLEAN


def test_a_workbook_with_real_dates(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Source", "Target", "Timestamp"])
    for source, target, time, _ in CLEAN:
        book.active.append([source, target, dt.datetime.fromisoformat(time)])
    book.save(tmp_path / "links.xlsx")
    assert listed(read_timed_links(tmp_path / "links.xlsx")) == CLEAN


def test_a_mail_to_several_people_links_to_each(read):
    links = read('from,to,date\nAnn@x.org,"""Lee, B"" <b@x.org>; c@x.org;",2001-05-14\nb@x.org,ann@x.org,2001-05-14\n')
    assert [row[:2] for row in listed(links)] == [
        ("ann@x.org", "b@x.org"),
        ("ann@x.org", "c@x.org"),
        ("b@x.org", "ann@x.org"),
    ]


def test_a_member_is_one_however_they_are_written(read):
    links = read("from,to,date\nAnn,12.0,2001-05-14\n12,ann; Bo Lee,2001-05-14\nAnn,Bo Lee,2001-05-14\n")
    assert list(links.members) == ["12", "Ann", "Bo Lee"] and len(links.weights) == 4
    assert links.remarks == ["Letter case was ignored in 1 name, such as Ann and ann."]


@pytest.mark.parametrize(("heading", "cell"), [("Period", "May 2001"), ("Logged", "20010501")])
def test_times_under_other_headings_are_not_overlooked(read, heading, cell):
    assert listed(read(f"source,target,{heading}\na,b,{cell}\n")) == [("a", "b", "2001-05-01T00:00:00", 1)]


def test_what_may_have_been_misread_is_said(read):
    markers, unused = read("source,target,time,mails\na,NA,2001-05-14,7\n").remarks
    assert markers.endswith("missing values: NA.") and unused == "These columns were not used: mails."


def test_years_and_months_may_have_columns_of_their_own(read):
    links = read("year;month;exporter;importer;value\n1999;3;NA;ZA;0,25\n")
    assert listed(links) == [("NA", "ZA", "1999-03-01T00:00:00", 0.25)]


@pytest.mark.parametrize("text", ["source,target,region\na,b,content\n", "a b\nb c\n", "a b 3\nb c 2001\n"])
def test_a_list_without_times_is_left_to_the_reader_of_graphs(read, text):
    assert read(text) is None


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("source,target,time\n", "holds no links below its header"),
        ("source,target,time\na,a,2001-05-14\n", "holds no link between two members"),
        ("source,target,time\na,b,2001-05-14\nb,,2001-05-14\n", "line 3 has no target"),
        ("source,target,time\na,b,2001-05-14\nb,c,soon\n", "line 3: expected a date"),
        ("source,target,time,weight\na,b,2001-05-14,-1\n", "line 2: expected a number that is not below 0"),
        ("source,target,opened,closed\na,b,2001-05-14,2001-05-15\n", "any of these columns: opened, closed"),
        ("source,target,wave\na,b,1\na,b,2\n", "runs from 1 on line 2 to 2 on line 3"),
        ("who,whom,at\na,b,2001-05-14\n", "Name the columns source, target and time"),
        ("2001-05-14,a,b\n", "Name the columns source, target and time"),
    ],
)
def test_what_is_in_doubt_is_refused(read, text, message):
    with pytest.raises(UserError, match=message):
        read(text)


def test_outlook_lists_recipients_with_no_space_after_the_semicolon(read):
    links = read("From: (Name),To: (Name),Date\nAnn Day,Bo Lee;Cy Fox,2001-05-14\n")
    assert list(links.members) == ["Ann Day", "Bo Lee", "Cy Fox"]
