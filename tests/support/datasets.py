"""Made-up study data with known contents.

A site whose name holds `slow` takes three times as long, and everyone there strays into the news on the second
question. On the whole web, every second person searches for the first answer and cites a page that they never viewed.
"""

import random

from analysis.dataset import Dataset, tidy
from analysis.graph import SiteGraph, structure
from analysis.plan import ItemPlan, Plan, QuestionPlan, SitePlan, TreatmentPlan
from analysis.scores import with_scores

HOSTILE = '=HYPERLINK("x") <img src=x> \\input{x} é'
PAGES = {"": "Home", "news": "News", "q1": "First answer", "q2": "Second answer"}


def _steps(site, question, searches):
    if searches:
        return [("results", "search"), (question, "link")]
    strays = [("news", "link"), ("", "back")] * ("slow" in site and question == "q2")
    return [*strays, (question, "link")]


def dataset(sites, treatments=("web", "site"), per_cell=8, noise=4, guessers=0, crawled=True):
    chance, rows = (
        random.Random(1),
        {"participants": [], "trials": [], "views": [], "questionnaire": [], "suggestions": []},
    )
    homes = {site: f"http://site{number}.invalid/" for number, site in enumerate(sites)}
    cells = [(site, treatment, turn) for site in sites for treatment in treatments for turn in range(per_cell)]
    for number, (site, treatment, turn) in enumerate(cells + cells[:1]):
        who, home = {"participant": f"SIM{number:03}", "cohort": "simulated"}, homes[site]
        status = {"status": "finished"} if number < len(cells) else {"status": "excluded", "reason": HOSTILE}
        rows["participants"].append(who | status | {"site": site, "treatment": treatment, "session": f"day {turn % 2}"})
        rows["questionnaire"] += [
            who | {"item": "skill", "value": str(chance.randint(1, 7))},
            who | {"item": "more", "value": HOSTILE},
        ]
        is_guesser = len(cells) - guessers <= number < len(cells)
        for position, question in enumerate(["q1", "q2"], 1):
            searches, here = treatment == "web" and turn % 2 and position == 1, who | {"question": question}
            seconds = 2 if is_guesser else 30 * (1 + 2 * ("slow" in site)) + chance.uniform(-noise, noise)
            trial = {"position": position, "scored": True, "outcome": "correct", "seconds": seconds, "answer": HOSTILE}
            trial["outcome"] = "wrong" if (site, turn, position) == ("slow", 0, 2) and noise else "correct"
            rows["trials"].append(
                here | trial | {"evidence_page": "http://x.gov.invalid/" if searches else home + question}
            )
            steps = (
                [("", "start")] * (position == 1) + _steps(site, question, searches) + [("", "link")] * (position == 1)
            )
            for path, how in [] if is_guesser else steps:
                found = {"search": "web", "query": HOSTILE} if how == "search" else {}
                rows["views"].append(here | found | {"page": home + path, "url": home + path, "how": how})
    if cells:
        rows["views"].append({"participant": "SIM000", "question": "q2", "how": "link", "fault": "slow"})
    ends, titles = ([0, 0, 0, 1, 2, 3], [1, 2, 3, 0, 0, 0]), list(PAGES.values())
    graphs = {
        site: SiteGraph.from_links([home + path for path in PAGES], *ends, titles=titles)
        for site, home in homes.items()
        if crawled
    }
    plan = Plan(
        name="study",
        title="A made-up study",
        cohort="simulated",
        time_limit=600,
        sites={
            site: SitePlan(
                home=home,
                hosts=[home.split("/")[2]],
                host_groups={"government": ["*.gov.invalid"]},
                figures=structure(graphs[site]).figures if crawled else None,
            )
            for site, home in homes.items()
        },
        treatments={name: TreatmentPlan(browse="web" if name == "web" else "site", search=True) for name in treatments},
        questions=[
            QuestionPlan(
                id=id,
                scored=True,
                practice=False,
                texts=dict.fromkeys(sites, f"{id}?"),
                pages={site: [home + id] for site, home in homes.items()},
            )
            for id in ("q1", "q2")
        ],
        items=[
            ItemPlan(id="skill", text="Skill?", when="before", scale=7),
            ItemPlan(id="more", text="Anything else?", when="after"),
        ],
        covariate="skill",
        baseline=sites[0],
        margin=0.2,
    )
    tables = {name: tidy(name, own) for name, own in rows.items()}
    tables["participants"] = with_scores(tables["participants"], tables["trials"])
    return Dataset(plan, graphs=graphs, **tables)
