import random

import pytest

from analysis.dataset import read_export
from analysis.replication import write_export
from analysis.report import build_report
from analysis.results import analyse
from analysis.results.trees import tree_tests
from analysis.scent.words import SharedWords
from analysis.trees.elsewhere import read_results
from analysis.trees.figures import as_json, figures
from crawler.errors import UserError
from studysite.design.loading import parse
from studysite.exports.tables import dataset
from studysite.simulation.running import simulate
from studysite.simulation.tree_walker import TreeWalker
from studysite.studies.lifecycle import load_study
from tests.support.reports import text_of
from tests.support.trees import TREE_STUDY


def walks(task, people=200):
    return [TreeWalker(SharedWords(), random.Random(seed)).look_for(task) for seed in range(people)]


def test_labels_that_echo_the_question_are_found_more_often_and_the_key_plays_no_part():
    tasks = parse(TREE_STUDY).tasks
    found = {}
    for site in ("today", "proposal"):
        task = tasks[site]["sofa"]
        assert walks(task) == walks(task.without_key())
        chosen = [walk.chosen for walk in walks(task) if walk.chosen]
        assert not any(task.tree.children[item] for item in chosen)
        found[site] = chosen.count(task.tree.numbers[task.pages[0]])
    assert found["proposal"] > 180 > 100 > found["today"]


@pytest.mark.slow
def test_a_simulated_tree_test_gives_the_same_figures_from_its_study_its_export_and_its_table(db, tmp_path):
    study = load_study(TREE_STUDY)[0]
    simulate(study, 16)
    data = dataset(study, "simulated")
    write_export(data, TREE_STUDY, tmp_path)

    def figures_of(tests):
        return [as_json(figures(question)) for test in tests for question in sorted(test.questions, key=lambda q: q.id)]

    own = tree_tests(analyse(data))
    exported = read_export(tmp_path)
    assert figures_of(tree_tests(analyse(exported))) == figures_of(own)
    from_table = [read_results(tmp_path / "tree_tests.csv", test.tree, site=test.site) for test in own]
    assert [imported.differences for imported in from_table] == [[], []]
    for ours, theirs in zip(figures_of(own), figures_of(imported.test for imported in from_table), strict=True):
        assert ours | {"answers": []} == theirs | {"answers": []}
    assert from_table[0].cohort == "simulated"
    with pytest.raises(UserError, match="Choose one with --site"):
        read_results(tmp_path / "tree_tests.csv", own[0].tree)

    straight = analyse(data).attempts.query("outcome == 'correct' and wrong_turns == 0 and lostness == 0")
    assert set(straight["clicks"]) <= {2, 3} and len(straight) > 8
    text = text_of(build_report(data).html(for_print=True))
    sofa = data.plan.questions[0].texts["proposal"]
    assert f"Where people went and turned back: “{sofa}” on Proposal" in text
    assert "Question sofa" not in text
    assert "crawl" not in text and "A/A check" not in text
