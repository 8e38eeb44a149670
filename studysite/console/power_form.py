"""The form that says what a study should find, for its sample size and its written plan."""

from django import forms

from analysis import sizing_words
from analysis.stats.power import MAX_BLOCKS, USUAL_POWER
from analysis.stats.sizing import Aim, Spread
from studysite.design.schema import Design
from studysite.exports import sizes
from studysite.studies.lifecycle import find_study
from studysite.studies.models import Cohort, Participant, Study

_TARGETS = ("width", "per_cell", "difference", "effect")  # The first that is filled in counts.
_WITHIN = {
    "site": "Each person tries every site",
    "treatment": "Each person tries every treatment",
    "site treatment": "Each person tries every cell",
}


class PowerForm(forms.Form):
    """What a study should find, what is known beforehand, and the within-subjects design to set beside it."""

    effect = forms.FloatField(
        label="The difference to find",
        required=False,
        help_text="In standard deviations: 0.5 is moderate, and 0.8 is large.",
    )
    difference = forms.FloatField(
        label="Or that difference in the outcome’s unit",
        required=False,
        help_text="Correct answers a minute, a share of the questions, or log seconds. It needs a pilot.",
    )
    per_cell = forms.IntegerField(
        label="Or the people in each cell", required=False, help_text="Gives the difference that they could find."
    )
    width = forms.FloatField(
        label="The width of the 95% interval",
        required=False,
        help_text="Of a question’s completion: 0.2 means ±10 points. With a pilot, of the mean score, in its unit.",
    )
    power = forms.FloatField(label="The chance of finding it", required=False, help_text="0.8 is usual.")
    within = forms.ChoiceField(label="The other design to show", required=False)
    correlation = forms.FloatField(
        label="The correlation between one person’s blocks",
        required=False,
        help_text="If empty, the pilot’s, or else 0.5.",
    )
    order_effects = forms.FloatField(
        label="The order effects to allow for",
        required=False,
        help_text="The spread that practice and unequal sets add, in standard deviations: the pilot’s, or 0.5.",
    )
    pilot = forms.ChoiceField(label="Take the spread from a pilot", required=False)

    def __init__(self, study: Study, data: dict[str, str]) -> None:
        self._design = study.design
        usual = sizes.with_usual_target(Aim(), self._design)
        targets = {"effect": usual.effect, "width": usual.width, "per_cell": usual.per_cell}
        super().__init__(targets | {"power": USUAL_POWER} | data)
        self._offer("pilot", [("", "No pilot"), *_pilots(study)])
        self._offer("within", _other_designs(self._design))
        unused = ["width"]
        if self._design.has_only_sorts:
            unused = [name for name in self.fields if name != "per_cell"]
            self.fields["per_cell"].label = "The people who will sort"
            self.fields["per_cell"].help_text = "Thirty usually do. The report says whether they were enough."
        elif len(self._design.cells) == 1:
            unused = [name for name in self.fields if name not in ("width", "pilot")]
        elif min(len(self._design.sites), len(self._design.treatments)) == 1:
            unused.append("order_effects")  # No design of it is mixed.
        for name in unused:
            del self.fields[name]

    def _offer(self, name: str, choices: list[tuple[str, str]]) -> None:
        field = self.fields[name]
        assert isinstance(field, forms.ChoiceField)
        field.choices = choices
        if len(choices) < 2:
            field.widget = forms.HiddenInput()

    def aim(self) -> Aim:
        """Return what the valid form asks for. A figure out of range, or too small a pilot, raises a UserError."""
        given = self.cleaned_data
        target = next((name for name in _TARGETS if given.get(name) is not None), None)
        power = given.get("power")
        aim = Aim(
            power=USUAL_POWER if power is None else power,
            correlation=given.get("correlation"),
            order_effects=given.get("order_effects"),
            pilot=_spread(given["pilot"], self._design) if given.get("pilot") else None,
            **({target: given[target]} if target else {}),
        )
        return sizes.with_usual_target(aim, self._design)

    def pilot_note(self, aim: Aim) -> str:
        """Return a sentence on the pilot of the form's `aim`, which is empty if it has none."""
        _, _, cohort = self.cleaned_data.get("pilot", "").partition("/")
        return sizing_words.pilot_note(aim.pilot, cohort) if aim.pilot else ""

    def within_factors(self) -> tuple[str, ...]:
        """Return the factors of the within-subjects design to show. There are none if no such design is possible."""
        offered = [value for value, _ in _other_designs(self._design)]
        chosen = self.cleaned_data["within"] or next(iter(offered), "")
        return self._design.within or tuple(chosen.split())


def _other_designs(design: Design) -> list[tuple[str, str]]:
    """Return the within-subjects designs that a between-subjects study could have."""
    if design.within:
        return []
    blocks = {"site": len(design.sites), "treatment": len(design.treatments)}
    if min(blocks.values()) > 1:
        blocks["site treatment"] = len(design.cells)
    return [(factors, _WITHIN[factors]) for factors, count in blocks.items() if 1 < count <= MAX_BLOCKS]


def _pilots(study: Study) -> list[tuple[str, str]]:
    """Return every cohort that has anyone, those of `study` first. Other studies' simulated ones are left out."""
    cohorts = Participant.objects.order_by("study__name", "cohort").values_list("study__name", "cohort").distinct()
    useful = [(name, cohort) for name, cohort in cohorts if name == study.name or cohort != Cohort.SIMULATED]
    useful.sort(key=lambda found: found[0] != study.name)
    return [(f"{name}/{cohort}", f"The {cohort} participants of {name}") for name, cohort in useful]


def _spread(pilot: str, design: Design) -> Spread:
    # pandas is slow to import, and the server would otherwise load it at its start.
    from analysis.results.pilot import spread
    from studysite.exports.tables import dataset

    name, _, cohort = pilot.partition("/")
    return spread(dataset(find_study(name), cohort, only_for_scores=True), design.outcome)
