"""A study's forecast: the links that people should take, and their rivals, before anyone is recruited."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from analysis.graph import load_graph
from analysis.paths import Goal, SiteMap
from analysis.scent import Model
from analysis.scent.forecast import Step, site_steps, tree_steps
from analysis.scent.sites import site_scent
from analysis.words import joined, percent
from studysite.design.blocks import own_start_page
from studysite.design.schema import Design
from studysite.design.sites import Site
from studysite.exports.site_plans import ancestors_by_page
from studysite.questions.registry import kind_of
from studysite.questions.task import Task
from studysite.simulation.questions import as_read, study_model
from studysite.studies.pages import site_pages

CAUTION = (
    "A chance is that of one click, among the links on its page. The model does not know which questions people will "
    "find hard, so there is no forecast of success."
)
_MAX_RIVALS = 3


class Way(NamedTuple):
    """The steps to one question's answer on one site. `lack` says why there are none."""

    site: str
    task: Task
    asked: str  # the question as the model read it
    steps: list[Step]
    lack: str = ""

    @property
    def giveaways(self) -> dict[str, list[str]]:
        """The question's words that give a link on the way away, by that link's text."""
        return {text: words for step in self.steps for text, words in step.giveaways(self.asked).items()}


@dataclass
class Forecast:
    """Each question's way on each site, and sentences on what is left out."""

    model: Model
    ways: list[Way] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def to_json(self) -> dict[str, Any]:
        """Return every step with all its links, and the giveaways, as plain data."""
        steps = []
        giveaways = []
        for way in self.ways:
            where = {"question": way.task.id, "site": way.site}
            steps += [where | step._asdict() | {"links": [link._asdict() for link in step.links]} for step in way.steps]
            giveaways += [where | {"link": text, "words": words} for text, words in way.giveaways.items()]
        lacks = [f"Question {way.task.id} on {way.site}: {way.lack}." for way in self.ways if way.lack]
        return {"model": self.model.name, "steps": steps, "giveaways": giveaways, "notes": self.notes + lacks}

    def to_read(self) -> dict[str, Any]:
        """Return what the command and the console show, as plain data. A step has only its strongest links."""
        ways = [
            {
                "question": way.task.id,
                "site": way.site,
                "text": way.task.text,
                "warnings": list(_warnings(way)),
                "steps": [{"page": step.page, "title": step.title, "links": _strongest(step)} for step in way.steps],
            }
            for way in self.ways
        ]
        return {"credit": self.model.credit, "caution": CAUTION, "notes": self.notes, "ways": ways}


def _strongest(step: Step) -> list[dict[str, Any]]:
    right = [link for link in step.links if link.is_right][:_MAX_RIVALS]
    rivals = [link for link in step.links if not link.is_right][:_MAX_RIVALS]
    return [link._asdict() | {"shown_chance": _shown(link.chance)} for link in step.links if link in right + rivals]


def _shown(chance: float) -> str:
    return "<1%" if chance < 0.01 else percent(chance)


def _warnings(way: Way) -> Iterator[str]:
    if way.lack:
        yield f"There is no forecast, since {way.lack}."
    for text, words in way.giveaways.items():
        repeated = joined(f"“{word}”" for word in words)
        yield f"The question gives away the link “{text}”, by repeating {repeated}. Ask in other words."
    for step in way.steps:
        right = next(link for link in step.links if link.is_right)
        if step.links[0].chance > right.chance:
            yield f"At “{step.title}”, the rival “{step.links[0].text}” looks likelier than “{right.text}”."


def forecast(design: Design) -> Forecast:
    """Return the forecast for the sites as they are, with no treatment, in the order of the questions."""
    found = Forecast(study_model(design))
    for name, site in design.sites.items():
        tasks = [task for task in design.tasks[name].values() if kind_of(task).asks_to_find]
        if site.tree is None:
            found.ways += _on_website(found.model, name, site, tasks)
            continue
        for task in tasks:
            asked = as_read(task, site)
            found.ways.append(Way(name, task, asked, list(tree_steps(found.model, site.tree, asked, task.pages))))
    if not found.ways:
        found.notes.append("No question asks people to find anything, so there is nothing to forecast.")
    order = {question.id: place for place, question in enumerate(design.questions)}
    found.ways.sort(key=lambda way: order[way.task.id])
    return found


def _on_website(model: Model, name: str, site: Site, tasks: list[Task]) -> Iterator[Way]:
    with site_pages(site) as pages:
        crawl = pages.crawl
        if crawl is None:
            yield from (Way(name, task, task.text, [], "the site has no finished crawl") for task in tasks)
            return
        answers = pages.answer_pages(tasks)
        ancestors = ancestors_by_page([page for own in answers.values() for page in own], pages, crawl)
        site_map = SiteMap(load_graph(crawl), site.scope, ancestors=ancestors)
        scent = site_scent(model, crawl)
        for task in tasks:
            asked = as_read(task, site)
            goal = Goal(answers[task.id], site_map)
            start = pages.page_of(own_start_page(site, task) or site.home)
            steps = list(site_steps(crawl, site_map, scent, asked, goal, start))
            yield Way(name, task, asked, steps, "" if steps else _lack(goal, start))


def _lack(goal: Goal, start: str) -> str:
    if goal.lack:
        return goal.lack
    if start in goal.answers:
        return "it starts on an answer page"
    return f"the crawl has no way from {start} to an answer page"
