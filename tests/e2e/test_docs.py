"""The manual's examples, run in the order in which a reader meets them."""

import re
import shlex

from studysite.cli import COMMANDS
from studysite.design.values import Part
from tests.support.commands import free_port
from tests.support.needs import ROOT
from tests.support.sites import page
from tests.support.studies import Client

DOCS = ROOT / "docs"
FIRST = ["tutorial", "export"]  # The other pages use what these make.
SEARCH = "<form role=search action=/search><input name=q></form>"
SITE = {
    "/": page("/parking", "/about", title="Home", body=SEARCH),
    "/parking": page("/", "/parking/fees", title="Parking permits"),
    "/parking/fees": page("/", title="Parking fees", body="A permit costs £40."),
    "/about": page("/", "/contact", title="About us"),
    "/contact": page("/", title="Contact details"),
    "/search": page(),
}
GROUPS = [
    ("Parking", ["Parking permits", "Parking fees"]),
    ("Council", ["About us", "Contact details"]),
    *((f"Topic {number}", [f"Card {number}a", f"Card {number}b"]) for number in range(4)),
]


def write_sorts(folder):
    """The files of results that a reader brings from their own card sort."""
    rows = [(person, group, card) for person in range(10) for group, cards in GROUPS for card in cards]
    sorts = "participant,group,card\n" + "".join(f"{person},{group},{card}\n" for person, group, card in rows)
    lists = "list,member\n" + "".join(f"{person} {group},{card}\n" for person, group, card in rows)
    for name, text in {"card_sorts.csv": sorts, "results.csv": sorts, "lists.csv": lists}.items():
        (folder / name).write_text(text)


def test_every_example_runs(serve, navlab, tmp_path, monkeypatch):
    site, port, printed, names = serve(SITE), free_port(), [], {}
    failures = []  # The run is long, so one failure must not hide the next.
    monkeypatch.chdir(tmp_path)
    write_sorts(tmp_path)
    for name in dict.fromkeys([*FIRST, *sorted(path.stem for path in DOCS.glob("*.md"))]):
        text = (DOCS / f"{name}.md").read_text().replace("https://www.example.org", site.url)
        for language, label, example in re.findall(
            r"(?ms)^```(\w+) ?(\S*)\n(.*?)^```", text.replace(":8000", f":{port}")
        ):
            if language == "python":
                exec(example, names)
            elif language != "sh" and label:
                (tmp_path / label).write_text(example)
            for program, *arguments in map(shlex.split, example.splitlines()) if language == "sh" else ():
                assert program == "navlab"
                if label == "background":
                    navlab.start(*arguments, "--port", port, "--proxy-port", 0, until="Ctrl-C")
                elif label == "participant":
                    person = Client(navlab.json(*arguments)).begin(printed[-1].split()[0])
                    person.send(answer="£40"), person.get(f"{site.url}/contact")
                    assert "6.00 GBP" in person.send()
                else:
                    done = navlab.attempt(*arguments)
                    printed.append(done.stdout)
                    if done.returncode != 0:
                        failures.append(f"{name}.md: navlab {shlex.join(arguments)}\n{done.stderr}{done.stdout}")
    assert not failures, "\n".join(failures)
    assert "Wrote the report on 1 real participant to report.html.\n" in printed and len(printed) > 25


def test_the_reference_is_complete():
    commands, keys = ((DOCS / name).read_text() for name in ("commands.md", "study-file.md"))
    assert [name for name in COMMANDS if not re.search(rf"`{name}\b", commands)] == []
    source = "".join(
        path.read_text() for package in ("crawler", "studysite") for path in (ROOT / package).rglob("*.py")
    )
    assert [name for name in set(re.findall(r'"(NAVLAB_\w+)"[,)]', source)) if name not in commands] == []
    assert [
        key for part in Part.__subclasses__() for key in part.model_fields if not re.search(rf"`{key}[`:]", keys)
    ] == []


def anchors(path):
    """The names that GitHub gives to a page's headings."""
    headings = re.findall(r"(?m)^#+ (.+)", path.read_text())
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere():
    links = [
        (path.parent / (name or path.name), anchor)
        for path in [*ROOT.glob("*.md"), *DOCS.glob("*.md")]
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", path.read_text())
    ]
    assert len(links) > 20
    assert [target for target, _ in links if not target.exists()] == []
    assert [(target.name, anchor) for target, anchor in links if anchor and anchor not in anchors(target)] == []


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [path.name for path in DOCS.glob("*.md") if f"(docs/{path.name})" not in readme] == []
