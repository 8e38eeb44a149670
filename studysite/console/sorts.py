"""A card sort's results: merging the names of groups, and turning the groups into a tree test."""

from typing import TYPE_CHECKING

from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render

from analysis.words import counted
from crawler.errors import UserError
from studysite.console.access import researchers, study_named
from studysite.console.files import download
from studysite.console.forms import chosen_action, valid_input, wants_to_save
from studysite.console.sort_forms import CountForm, MergeForm, TreeTestForm
from studysite.design.sort_studies import tree_test_of
from studysite.studies import merged_names
from studysite.studies.drafts import NameRefused, create_study
from studysite.studies.models import Cohort, Study

if TYPE_CHECKING:
    from analysis.sorts.names import Category
    from analysis.sorts.summary import SortSummary

_CARDS_SHOWN = 3  # beside a name, which by itself seldom tells whether to merge it


def _summary(study: Study, cohort: str, question: str, count: int | None) -> "SortSummary | None":
    """Return the figures of a cohort's sort, or None if nobody has finished it."""
    # Imported here so that the server starts without the analysis.
    from analysis.results.sorts import study_sort
    from analysis.sorts.summary import SortSummary
    from studysite.exports.tables import dataset

    if cohort not in Cohort.values or question not in [sort.id for sort in study.design.sorts]:
        raise UserError("The study has no such sort.")
    data = dataset(study, cohort, only_for_scores=True)
    sort = study_sort(data, next(own for own in data.plan.sorts if own.id == question)).sort
    return SortSummary(sort, count and min(count, len(sort.cards))) if sort.participants else None


@researchers
def results(request: HttpRequest, name: str, question: str, cohort: str) -> HttpResponseBase:
    """Show a cohort's groups and their names, and apply a merge or make the tree test."""
    study = study_named(name)
    count = valid_input(CountForm(request.GET), "groups")
    summary = _summary(study, cohort, question, count or None)
    if summary and wants_to_save(request):
        return download(f"{name}-tree.txt", summary.tree().text, "text/plain; charset=utf-8")
    tree_test = TreeTestForm(study.design)
    if summary and request.method == "POST":
        action = chosen_action(request, ["merge", "separate", "tree-test"])
        if action != "tree-test":
            _change_names(request, study, question, MergeForm(summary.categories, request.POST), action)
            return redirect(request.get_full_path())
        tree_test = TreeTestForm(study.design, request.POST, request.FILES)
        if tree_test.is_valid() and (made := _make_tree_test(request, tree_test, summary, cohort)):
            return redirect("console:design", made.name)
    context = {"study": study, "question": question, "cohort": cohort, "summary": summary, "tree_test": tree_test}
    if summary:
        context["groups"] = {group.label: summary.labels_of(group.cards) for group in summary.groups}
        context["names"] = [(named, _commonest_cards(summary, named)) for named in summary.categories]
    return render(request, "console/sort_results.html", context)


def _commonest_cards(summary: "SortSummary", named: "Category") -> list[str]:
    return summary.labels_of([card for card, _ in named.cards.most_common(_CARDS_SHOWN)])


def _change_names(request: HttpRequest, study: Study, question: str, form: MergeForm, action: str) -> None:
    if not form.is_valid():
        messages.error(request, next(str(error) for errors in form.errors.values() for error in errors))
    elif action == "merge":
        merged_names.merge(study, question, form.spellings, form.new_name)
        messages.success(request, f"“{form.new_name}” now stands for {counted(len(form.spellings), 'spelling')}.")
    else:
        merged_names.separate(study, question, form.spellings)
        messages.success(request, "Those names are as the participants wrote them again.")


def _make_tree_test(request: HttpRequest, form: TreeTestForm, summary: "SortSummary", cohort: str) -> Study | None:
    """Create the study. If it is refused, return None, with the reason in the form."""
    try:
        source = tree_test_of(form.cleaned_data["name"], summary.tree(), form.todays_tree())
        study = create_study(f"# The proposal is from a card sort by {cohort} participants.\n{source}")
    except NameRefused as refusal:
        form.add_error("name", str(refusal))
        return None
    except UserError as refusal:
        form.add_error("today", str(refusal))
        return None
    messages.success(request, "Made the tree test. Its questions name their items, so reword them before you run it.")
    return study
