"""The rules under which a site is loaded when no participant is there."""

from studysite.browsing.policy import Rules
from studysite.browsing.site_rules import site_rules
from studysite.design.treatments import Treatment
from studysite.studies.models import Study
from studysite.studies.site_passwords import sign_ins


def rules_under(study: Study, site: str, treatment: Treatment) -> Rules:
    """Return the rules of one of the study's sites under this treatment, with any password that the site needs."""
    return site_rules(study.design, site, treatment, sign_ins(study.pk).get(site))


def plain_rules(study: Study, site: str) -> Rules:
    """Return rules that allow the whole of this site, unaltered."""
    return rules_under(study, site, Treatment(browse="site"))


def strictest_rules(study: Study, site: str) -> Rules:
    """Return rules for this site that forbid whatever any of the study's treatments forbids."""
    treatments = study.design.treatments.values()
    is_confined = any(treatment.browse == "site" for treatment in treatments)
    has_search = all(treatment.search for treatment in treatments)
    return rules_under(study, site, Treatment(browse="site" if is_confined else "web", search=has_search))
