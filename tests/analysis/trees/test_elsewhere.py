import collections
import csv
import json
import statistics

import pytest

from analysis.trees.clicks import clicked_items
from analysis.trees.elsewhere import read_results
from analysis.trees.figures import as_json, figures
from analysis.trees.files import read_tree
from analysis.trees.outline import parse_tree
from crawler.errors import UserError
from tests.support.needs import reference

TREE = parse_tree("Music\n Reviews\n Rock/Pop\nFilms\n Reviews\n Age > 18\n")
HEADER = "respondent number,task number,task text,result,time spent (seconds),path,first click,destination\n"
ROWS = """\
1,1,<div>Is it good?</div>,direct success,4.5,Films > Reviews,Films,Reviews
2,1,Is it good?,indirect success,9,Music > Reviews < Music > Films > Reviews,Music,Reviews
3,1,Is it good?,direct failure,3,Music > Reviews,Music,Reviews
4,1,Is it good?,direct skip,1,,,
5,1,Is it good?,indirect failure,20,Films > Films > Films > Age > 18,Films,Age > 18
"""
RESULTS = ["direct success", "indirect success", "direct failure", "direct skip", "indirect failure"]


@pytest.fixture
def read(tmp_path):
    def reading(results, answers=None, tree=TREE):
        (tmp_path / "results.csv").write_text(results, encoding="utf-8")
        (tmp_path / "answers.csv").write_text(answers or "", encoding="utf-8")
        return read_results(tmp_path / "results.csv", tree, tmp_path / "answers.csv" if answers else None)

    return reading


def results_of(imported):
    return [attempt.result for question in imported.test.questions for attempt in question.attempts]


def test_a_label_that_repeats_is_right_in_one_place_only(read):
    imported = read(HEADER + ROWS)
    assert results_of(imported) == RESULTS
    assert imported.differences == []
    found = as_json(figures(imported.test.questions[0]))
    assert found["text"] == "Is it good?"
    assert found["answers"] == ["Films > Reviews"]
    assert [found[key] for key in ("n", "success", "directness", "median_seconds")] == [5, 0.4, 0.6, 4.5]
    assert found["first_clicks"] == {"Music": 2, "Films": 2}


def test_each_row_that_differs_is_explained(read):
    rows = ROWS.replace("indirect success", "direct success") + "6,1,,indirect skip,2,Music,Music,\n"
    imported = read(HEADER + rows, "Task,Correct answer\nTask 1,music>reviews | Films > Reviews\n")
    assert [(row.line, row.ours, row.reason) for row in imported.differences] == [
        (3, "indirect success", "The path goes back up from “Music > Reviews”."),
        (4, "direct success", "The path ends at “Music > Reviews”, which is among the answers that were given."),
        (7, "direct skip", "The path never goes back up. Other tools call a skip indirect after any click."),
    ]


def test_a_table_with_columns_for_each_task(read):
    imported = read(
        "Participant ID,Status,Time Taken,Task 1 Path Taken,Task 1 Path Outcome,Task 1 Time,Task 10 Path Taken,"
        "Task 10 Path Outcome,Task 2 Path Taken,Task 2 Path Outcome\n"
        "a,Completed,0:03:00,/Home/Music/Rock/Pop,Direct Success,1:05,,Direct Skipped,,\n"
        "b,Completed,2:00,Home > Films < Home > Music > Rock/Pop,Indirect Success,0:07,Films,Direct Fail,Music,Fail\n"
        "c,Abandoned,0:00:10,Home > Music,Direct Fail,0:01,,,,\n"
    )
    assert [question.id for question in imported.test.questions] == ["1", "2", "10"]
    assert results_of(imported) == [
        "direct success",
        "indirect success",
        "direct failure",
        "direct skip",
        "direct failure",
    ]
    assert [attempt.seconds for attempt in imported.test.questions[0].attempts] == [65, 7]
    assert "1 participant as unfinished" in imported.notes[-1]


def test_paths_that_hold_only_the_last_way_leave_directness_to_the_export(read):
    imported = read("participant,task,path,outcome\n1,1,Films > Reviews,Indirect Success\n2,1,Films,Direct Fail\n")
    assert results_of(imported) == ["indirect success", "direct failure"]
    assert "directness is the export's own" in imported.notes[-1]


@pytest.mark.parametrize(
    ("results", "answers", "message"),
    [
        (HEADER, None, "holds no results"),
        (HEADER + ROWS + ROWS, None, "lines 2 and 7 both hold question 1 of the participant 1"),
        (HEADER + ROWS.replace("Music > Reviews,", "Books,"), None, "line 4: the tree has no item “Books”. Is this"),
        (HEADER + ROWS.replace("direct skip", "maybe"), None, "line 5: expected a result like"),
        (HEADER + ROWS.replace(",9,", ",-9,"), None, "negative time -9 on line 3"),
        ("participant,task,path\n1,1,Films\n", None, "Give its answers with --answers"),
        ("a,b\n1,2\n", None, "has no column participant, question, path"),
        (HEADER + ROWS, "question,answer\n1,Reviews\n", "line 2: “Reviews” lies in several places"),
        (HEADER + ROWS, "question,answer\n2,Films\n", "the results have no question “2”, only 1"),
    ],
    ids=range(9),
)
def test_bad_files_are_refused_with_their_cause(read, results, answers, message):
    with pytest.raises(UserError, match=message):
        read(results, answers)


def rows_of(name):
    with reference(f"treetest/{name}").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_the_real_export_gives_its_own_results_again():
    tree = read_tree(reference("treetest/tree.csv"))
    imported = read_results(reference("treetest/uxtweak-export.csv"), tree)
    assert (imported.test.participants, imported.compared, imported.differences) == (30, 210, [])
    for question in imported.test.questions:
        own = [row for row in rows_of("uxtweak-export.csv") if row["task number"] == question.id]
        found = as_json(figures(question))
        assert found["median_seconds"] == statistics.median(float(row["time spent (seconds)"]) for row in own)
        assert found["first_clicks"] == collections.Counter(row["first click"] for row in own)


def test_the_real_paths_are_placed_where_the_authors_recorded_them():
    tree = read_tree(reference("treetest/tree.csv"))
    recorded = {(row["participant"], row["question"]): json.loads(row["clicks"]) for row in rows_of("trials.csv")}
    wrong = []
    compared = 0
    for row in rows_of("uxtweak-export.csv"):
        if places := recorded.get((f"TP-{row['respondent number']}", row["task number"])):
            compared += 1
            lines = [tree.line(item)[1:] for item in clicked_items(tree, row["path"])]
            ours = ["-".join(str(tree.children[tree.parents[item]].index(item)) for item in line) for line in lines]
            if ours != places:
                wrong.append((row["path"], ours, places))
    assert (compared, wrong) == (180, [])


def test_a_task_is_not_split_by_how_its_number_is_written(read):
    imported = read(HEADER + ROWS.replace("\n2,1,", "\n2.0,1.0,"), answers="question,answer\n1.0,Films > Reviews\n")
    assert [question.id for question in imported.test.questions] == ["1"]
    assert results_of(imported) == RESULTS
